// Usage: vulkan FILE...
//
// Has the first device that Vulkan finds build a pipeline of each file, as wgpu would. It prints the
// device's name, and then a line of the driver's statistics for each file: `NAME=VALUE,` and so on.
// This is C so that it is quick to build for Arm, whose Mesa alone has Mali's compiler.
//
// A file is made of words: the number of bindings, the group, binding and descriptor type of each,
// and then the SPIR-V.

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define NEW(type, tag, ...) (&(Vk##type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})
#define EXTENSION(name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))
#define REQUIRE(holds) ((holds) ? (void)0 : (fprintf(stderr, "failed: %s\n", #holds), exit(1)))

enum { GROUPS = 2, MOST_BINDINGS = 32, MOST_STATISTICS = 128 };

static VkDevice device;

// With the features of wgpu's that change a kernel's code.
static void open_device(void) {
    VkInstance instance;
    VkApplicationInfo *application = NEW(ApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    REQUIRE(!vkCreateInstance(NEW(InstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), 0, &instance));
    VkPhysicalDevice adapter;
    uint32_t adapters = 1;
    REQUIRE(vkEnumeratePhysicalDevices(instance, &adapters, &adapter) >= 0 && adapters);
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(adapter, &properties);
    puts(properties.deviceName);

    VkPhysicalDeviceRobustness2FeaturesEXT *robust =
        NEW(PhysicalDeviceRobustness2FeaturesEXT, PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
    vkGetPhysicalDeviceFeatures2(adapter, NEW(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, .pNext = robust));
    robust->robustImageAccess2 = robust->nullDescriptor = VK_FALSE;
    const char *extensions[] = {"VK_KHR_pipeline_executable_properties", "VK_EXT_robustness2"};
    VkDeviceCreateInfo *info = NEW(DeviceCreateInfo, DEVICE_CREATE_INFO,
        .pNext = NEW(PhysicalDevicePipelineExecutablePropertiesFeaturesKHR,
            PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, .pNext = robust, .pipelineExecutableInfo = VK_TRUE),
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = NEW(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}),
        .enabledExtensionCount = robust->robustBufferAccess2 ? 2 : 1,
        .ppEnabledExtensionNames = extensions,
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.robustBufferAccess = VK_TRUE});
    REQUIRE(!vkCreateDevice(adapter, info, 0, &device));
}

static VkPipelineLayout layout_of(const uint32_t (*bindings)[3], uint32_t count) {
    REQUIRE(count <= MOST_BINDINGS);
    VkDescriptorSetLayout sets[GROUPS];
    for (uint32_t group = 0; group < GROUPS; group++) {
        VkDescriptorSetLayoutBinding members[MOST_BINDINGS];
        VkDescriptorSetLayoutCreateInfo *set = NEW(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = members);
        for (uint32_t k = 0; k < count; k++) {
            if (bindings[k][0] == group) {
                members[set->bindingCount++] =
                    (VkDescriptorSetLayoutBinding){bindings[k][1], bindings[k][2], 1, VK_SHADER_STAGE_COMPUTE_BIT};
            }
        }
        REQUIRE(!vkCreateDescriptorSetLayout(device, set, 0, &sets[group]));
    }
    VkPipelineLayout layout;
    VkPipelineLayoutCreateInfo *info = NEW(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = GROUPS, .pSetLayouts = sets);
    REQUIRE(!vkCreatePipelineLayout(device, info, 0, &layout));
    return layout;
}

static VkPipeline pipeline_of(const char *path) {
    static uint32_t words[1 << 22];
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    uint32_t *end = words + fread(words, 4, sizeof words / 4, file), *code = words + 1 + 3 * words[0];
    fclose(file);

    VkShaderModule module;
    VkShaderModuleCreateInfo *source = NEW(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = 4 * (end - code), .pCode = code);
    REQUIRE(!vkCreateShaderModule(device, source, 0, &module));
    VkComputePipelineCreateInfo *info = NEW(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .layout = layout_of((void *)(words + 1), words[0]),
        .stage = *NEW(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
            .flags = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT,
            .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main"));
    VkPipeline pipeline;
    REQUIRE(!vkCreateComputePipelines(device, 0, 1, info, 0, &pipeline));
    return pipeline;
}

static void print_statistics(VkPipeline pipeline) {
    VkPipelineExecutableStatisticKHR statistics[MOST_STATISTICS];
    uint32_t count = MOST_STATISTICS, one = 1;
    for (uint32_t k = 0; k < count; k++) {
        statistics[k] = *NEW(PipelineExecutableStatisticKHR, PIPELINE_EXECUTABLE_STATISTIC_KHR);
    }
    VkPipelineExecutableInfoKHR *first = NEW(PipelineExecutableInfoKHR, PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline);
    REQUIRE(!EXTENSION(vkGetPipelineExecutableStatisticsKHR)(device, first, &count, statistics));
    for (VkPipelineExecutableStatisticKHR *at = statistics; at < statistics + count; at++) {
        printf("%s=%.0f,", at->name,
            at->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR ? at->value.b32
            : at->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR ? at->value.f64 : at->value.u64);
    }
    VkPipelineExecutablePropertiesKHR *properties = NEW(PipelineExecutablePropertiesKHR, PIPELINE_EXECUTABLE_PROPERTIES_KHR);
    VkPipelineInfoKHR *whole = NEW(PipelineInfoKHR, PIPELINE_INFO_KHR, .pipeline = pipeline);
    REQUIRE(EXTENSION(vkGetPipelineExecutablePropertiesKHR)(device, whole, &one, properties) >= 0);
    printf("Lanes=%u\n", properties->subgroupSize);
}

int main(int count, char **paths) {
    open_device();
    for (int k = 1; k < count; k++) {
        print_statistics(pipeline_of(paths[k]));
    }
}
