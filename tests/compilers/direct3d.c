// Usage: direct3d.exe fxc|dxc FILE...
//
// Compiles HLSL as wgpu does in a release build, and prints each file's seconds of CPU. With FXC it
// also writes the disassembly to FILE.asm.

#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

typedef struct {
    void *text;
    size_t size;
    UINT encoding;
} Source;

// MinGW has no header for DXC, so its methods are called by their places in the interfaces.
#define METHOD(object, place, ...) ((HRESULT(*)(void *, __VA_ARGS__))(*(void ***)(object))[place])

static const GUID DXC = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID COMPILER = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID RESULT = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static void require(int holds, const char *path, ID3DBlob *why) {
    if (!holds) {
        fprintf(stderr, "%s failed\n%s\n", path, why ? (char *)ID3D10Blob_GetBufferPointer(why) : "");
        exit(1);
    }
}

static double cpu_seconds(void) {
    ULONG64 created, ended, kernel, user;
    GetProcessTimes(GetCurrentProcess(), (void *)&created, (void *)&ended, (void *)&kernel, (void *)&user);
    return (kernel + user) / 1e7;
}

static void fxc(Source source, const char *path) {
    ID3DBlob *code, *errors = NULL, *listing;
    UINT flags = D3DCOMPILE_ENABLE_STRICTNESS;
    HRESULT status = D3DCompile(source.text, source.size, path, NULL, NULL, "main", "cs_5_1", flags, 0, &code, &errors);
    require(SUCCEEDED(status), path, errors);
    status = D3DDisassemble(ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code), 0, NULL, &listing);
    require(SUCCEEDED(status), path, NULL);

    char name[1024];
    snprintf(name, sizeof name, "%s.asm", path);
    FILE *file = fopen(name, "wb");
    require(file && fputs(ID3D10Blob_GetBufferPointer(listing), file) >= 0 && !fclose(file), name, NULL);
}

static void dxc(Source source, const char *path) {
    HRESULT (*create)(const GUID *, const GUID *, void **) =
        (void *)GetProcAddress(LoadLibraryA("dxcompiler.dll"), "DxcCreateInstance");
    void *compiler, *result;
    require(create && SUCCEEDED(create(&DXC, &COMPILER, &compiler)), "dxcompiler.dll", NULL);

    LPCWSTR arguments[] = {L"-E", L"main", L"-T", L"cs_6_0", L"-HV", L"2018", L"-no-warnings", L"-Ges"};
    HRESULT status = METHOD(compiler, 3, Source *, LPCWSTR *, UINT, void *, const GUID *, void **)(
        compiler, &source, arguments, LENGTH(arguments), NULL, &RESULT, &result);
    require(SUCCEEDED(status), path, NULL);
    ID3DBlob *errors = NULL;
    METHOD(result, 3, HRESULT *)(result, &status);
    METHOD(result, 5, ID3DBlob **)(result, &errors);
    require(SUCCEEDED(status), path, errors);
}

int main(int count, char **arguments) {
    static char text[1 << 24];
    int is_fxc = !strcmp(arguments[1], "fxc");
    for (int k = 2; k < count; k++) {
        const char *path = arguments[k];
        FILE *file = fopen(path, "rb");
        require(file != NULL, path, NULL);
        Source source = {text, fread(text, 1, sizeof text, file), CP_UTF8};
        fclose(file);

        double start = cpu_seconds();
        is_fxc ? fxc(source, path) : dxc(source, path);
        printf("%.2f\n", cpu_seconds() - start);
    }
}
