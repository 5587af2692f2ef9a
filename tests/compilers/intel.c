// Preloaded, it shows Mesa's Intel driver a Tiger Lake GPU, as far as compiling shaders needs.
// Mesa has such shims for the other vendors, but Debian does not package Intel's.
//
// The device is a sparse file in memory, and each buffer is a stretch of it.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <i915_drm.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>

enum { TIGER_LAKE = 0x9a49, SUBSLICES = 6, UNITS = 16, PAGE = 4096 };

static char node[] = "/no/renderD128";
static int file = -1;

// A buffer's handle is the number of its first page.
static unsigned next_page = 1;

static drmDevicePtr device(void) {
    static char *nodes[DRM_NODE_MAX] = {[DRM_NODE_PRIMARY] = node, [DRM_NODE_RENDER] = node};
    static drmPciBusInfo bus = {.dev = 2};
    static drmPciDeviceInfo chip = {.vendor_id = 0x8086, .device_id = TIGER_LAKE};
    static drmDevice it = {nodes, 1 << DRM_NODE_RENDER, DRM_BUS_PCI, {.pci = &bus}, {.pci = &chip}};
    return &it;
}

int drmGetDevice2(int fd, uint32_t flags, drmDevicePtr *found) {
    *found = device();
    return 0;
}

int drmGetDevices2(uint32_t flags, drmDevicePtr found[], int room) {
    return found ? 1 + drmGetDevice2(file, flags, found) : 1;
}

void drmFreeDevice(drmDevicePtr *found) {}
void drmFreeDevices(drmDevicePtr found[], int count) {}

#define LAST_ARGUMENT(type, after) \
    ({ va_list rest; va_start(rest, after); type last = va_arg(rest, type); va_end(rest); last; })

int open64(const char *path, int flags, ...) {
    if (strcmp(path, node) != 0) {
        int (*real)(const char *, int, ...) = dlsym(RTLD_NEXT, "open64");
        return real(path, flags, LAST_ARGUMENT(int, flags));
    }
    if (file < 0 && ftruncate(file = memfd_create("gpu", 0), 1ll << 40) != 0) {
        return -1;
    }
    return dup(file);
}

static int is_device(int fd) {
    struct stat theirs, ours;
    return !fstat(fd, &theirs) && !fstat(file, &ours) && theirs.st_ino == ours.st_ino && theirs.st_dev == ours.st_dev;
}

static int parameter(int which) {
    switch (which) {
        case I915_PARAM_CHIPSET_ID: return TIGER_LAKE;
        case I915_PARAM_CS_TIMESTAMP_FREQUENCY: return 19200000;
        case I915_PARAM_MMAP_GTT_VERSION: return 4;
        case I915_PARAM_HAS_USERPTR_PROBE: return 0;
        default: return 1;
    }
}

// The driver asks each query twice: for its size, and then for its contents.
static void reply(struct drm_i915_query_item *query, const void *head, int head_size, const void *tail, int tail_size) {
    if (query->length > 0) {
        memcpy(mempcpy((void *)query->data_ptr, head, head_size), tail, tail_size);
    }
    query->length = head_size + tail_size;
}

static void answer(struct drm_i915_query_item *query) {
    if (query->query_id == DRM_I915_QUERY_TOPOLOGY_INFO) {
        struct drm_i915_query_topology_info shape = {0, 1, SUBSLICES, UNITS, 1, 1, 2, UNITS / 8};
        unsigned char present[2 + SUBSLICES * UNITS / 8] = {1, (1 << SUBSLICES) - 1};
        memset(present + 2, 0xff, sizeof present - 2);
        reply(query, &shape, sizeof shape, present, sizeof present);
    } else if (query->query_id == DRM_I915_QUERY_ENGINE_INFO) {
        struct drm_i915_query_engine_info engines = {.num_engines = 1};
        struct drm_i915_engine_info render = {0};
        reply(query, &engines, sizeof engines, &render, sizeof render);
    } else if (query->query_id == DRM_I915_QUERY_MEMORY_REGIONS) {
        struct drm_i915_query_memory_regions regions = {.num_regions = 1};
        struct drm_i915_memory_region_info system = {.probed_size = 1ll << 33, .unallocated_size = 1ll << 33};
        reply(query, &regions, sizeof regions, &system, sizeof system);
    } else {
        query->length = -EINVAL;
    }
}

// Whatever is not listed succeeds and does nothing.
int ioctl(int fd, unsigned long request, ...) {
    union {
        struct drm_version version;
        struct drm_get_cap capability;
        struct drm_syncobj_create fence;
        struct drm_i915_getparam parameter;
        struct drm_i915_query queries;
        struct drm_i915_gem_create buffer;
        struct drm_i915_gem_userptr borrowed;
        struct drm_i915_gem_mmap_offset mapping;
        struct drm_i915_gem_vm_control space;
        struct drm_i915_gem_context_create context;
        struct drm_i915_gem_context_param setting;
        struct drm_i915_gem_get_aperture aperture;
    } *it = LAST_ARGUMENT(void *, request);
    if (!is_device(fd)) {
        int (*real)(int, unsigned long, ...) = dlsym(RTLD_NEXT, "ioctl");
        return real(fd, request, it);
    }
    switch ((unsigned)request) {
        case DRM_IOCTL_VERSION:
            it->version.name_len = it->version.date_len = it->version.desc_len = 4;
            if (it->version.name) {
                memcpy(it->version.name, "i915", 4);
                *it->version.date = *it->version.desc = 0;
            }
            break;
        case DRM_IOCTL_GET_CAP: it->capability.value = 1; break;
        case DRM_IOCTL_SYNCOBJ_CREATE: it->fence.handle = next_page++; break;
        case DRM_IOCTL_I915_GETPARAM: *it->parameter.value = parameter(it->parameter.param); break;
        case DRM_IOCTL_I915_QUERY:
            for (unsigned k = 0; k < it->queries.num_items; k++) {
                answer((struct drm_i915_query_item *)it->queries.items_ptr + k);
            }
            break;
        case DRM_IOCTL_I915_GEM_CREATE:
        case DRM_IOCTL_I915_GEM_CREATE_EXT:
            it->buffer.handle = next_page;
            next_page += it->buffer.size / PAGE + 1;
            break;
        case DRM_IOCTL_I915_GEM_USERPTR: it->borrowed.handle = next_page++; break;
        case DRM_IOCTL_I915_GEM_MMAP_OFFSET: it->mapping.offset = (__u64)it->mapping.handle * PAGE; break;
        case DRM_IOCTL_I915_GEM_VM_CREATE: it->space.vm_id = 1; break;
        case DRM_IOCTL_I915_GEM_CONTEXT_CREATE:
        case DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT: it->context.ctx_id = 1; break;
        case DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM: it->setting.value = 1ll << 48; break;
        case DRM_IOCTL_I915_GEM_GET_APERTURE: it->aperture.aper_size = 1ll << 32; break;
    }
    return 0;
}
