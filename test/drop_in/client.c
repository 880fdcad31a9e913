// client LIBRARY COMMAND...: an app in C that knows nothing of olc. It calls hipRTC or NVRTC as its arguments say, and
// prints each answer. With LINKED_PREFIX it is linked with the compiler; otherwise it uses dlopen.

#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { kMostWords = 64, kUntouched = 0x5a };
typedef int (*Function)(const void*, const void*, const void*, const void*, const void*, const void*);

static void* library;
static const char* prefix;
static _Thread_local void* program;
static _Thread_local const char *options[kMostWords], *header_names[kMostWords], *header_texts[kMostWords];
static _Thread_local size_t option_count, header_count;

#ifdef LINKED_PREFIX
#define JOIN(first, second) first##second
#define NAMED(first, second) JOIN(first, second)
#define EACH_LINKED(X) \
    X(CreateProgram)   \
    X(DestroyProgram) X(AddNameExpression) X(CompileProgram) X(GetLoweredName) X(GetProgramLogSize) X(GetProgramLog)
#define DECLARE(name) \
    int NAMED(LINKED_PREFIX, name)(const void*, const void*, const void*, const void*, const void*, const void*);
#define RETURN_IF_WANTED(name) \
    if (strcmp(wanted, #name) == 0) return NAMED(LINKED_PREFIX, name);
EACH_LINKED(DECLARE)
#endif

static Function Find(const char* wanted) {
#ifdef LINKED_PREFIX
    EACH_LINKED(RETURN_IF_WANTED)
#endif
    char name[128];
    snprintf(name, sizeof(name), "%s%s", prefix, wanted);
    Function function = NULL;
    *(void**)&function = dlsym(library, name);
    return function;
}

static const void* Number(size_t number) { return (const void*)number; }  // NOLINT(performance-no-int-to-ptr)

static int Call(const char* name, const void* const* words) {
    const Function function = Find(name);
    const int status = function ? function(words[0], words[1], words[2], words[3], words[4], words[5]) : -1;
    printf("%s: %d\n", name, status);
    return status;
}
#define CALL(name, ...) Call(name, (const void* [6]){__VA_ARGS__})

static void PrintBytes(const char* bytes, size_t size) {
    unsigned long long hash = 0;
    for (size_t at = 0; at < size; ++at) hash = hash * 1000003 + (unsigned char)bytes[at];
    printf("%zu bytes, %llx\n", size, hash);
}

/// With a few bytes to spare, which must stay as they are.
static char* Fetch(const char* output, size_t* size) {
    char name[64];
    snprintf(name, sizeof(name), "Get%sSize", output);
    *size = 0;
    CALL(name, program, size);
    char* bytes = calloc(*size + 9, 1);
    memset(bytes, kUntouched, *size + 8);
    snprintf(name, sizeof(name), "Get%s", output);
    CALL(name, program, bytes);
    return bytes;
}

static void Get(const char* output) {
    size_t size = 0;
    char* bytes = Fetch(output, &size);
    strcmp(output, "ProgramLog") == 0 ? (void)printf("%zu bytes: %s\n", size, bytes) : PrintBytes(bytes, size + 8);
    free(bytes);
}

static void LinkBitcode(void) {
    enum { kBitcode = 100 };
    size_t size = 0, linked_size = 0;
    char *bitcode = Fetch("Bitcode", &size), *linked = NULL;
    void* state = NULL;
    CALL("LinkCreate", NULL, NULL, NULL, &state);
    int (*add)(void*, int, void*, size_t, const char*, unsigned, void*, void*) = NULL;
    *(void**)&add = dlsym(library, "hiprtcLinkAddData");
    printf("LinkAddData: %d\n", add ? add(state, kBitcode, bitcode, size, "part", 0, NULL, NULL) : -1);
    if (CALL("LinkComplete", state, &linked, &linked_size) == 0) PrintBytes(linked, linked_size);
    CALL("LinkDestroy", state);
    free(bitcode);
}

static void AskAboutCompiler(void) {
    int numbers[kMostWords] = {0};
    CALL("Version", &numbers[0], &numbers[1]);
    CALL("GetNumSupportedArchs", &numbers[2]);
    CALL("GetSupportedArchs", &numbers[4]);
    CALL("SetPCHHeapSize", Number(1 << 28));
    CALL("GetPCHHeapSize", &numbers[kMostWords - 2]);
    PrintBytes((const char*)numbers, sizeof(numbers));
    const char* (*describe)(int) = (const char* (*)(int))(void (*)(void))Find("GetErrorString");
    for (int status = 0; status < 12; ++status) puts(describe(status));
}

static int Cancel(void* payload, void* reserved) { return payload == reserved; }

static void Probe(const char* name) {
    const void* found = dlsym(RTLD_DEFAULT, name);
    printf("%s: %d, error %d\n", name, found != NULL, dlerror() != NULL);
    // False if the question reaches the loader in a preloaded library's name rather than this program's.
    printf("next dlsym is the first: %d\n", dlsym(RTLD_NEXT, "dlsym") == dlsym(RTLD_DEFAULT, "dlsym"));
}

static void Write(const char* path, const char* text) {
    FILE* file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0) exit(2);
}

static void* ObeyAll(void* words);

/// The rest of the commands, in each of several threads.
static void RunOnThreads(char** words) {
    enum { kThreads = 6 };
    pthread_t threads[kThreads];
    for (int index = 0; index < kThreads; ++index) pthread_create(&threads[index], NULL, ObeyAll, words);
    for (int index = 0; index < kThreads; ++index) pthread_join(threads[index], NULL);
    exit(0);
}

/// Returns how many words it has taken.
static int Obey(char** words) {
    const char *command = words[0], *first = words[1] && strcmp(words[1], "NULL") == 0 ? NULL : words[1];
    const char* symbol = "";
    size_t size = 0;
#define ON(name, count, ...)          \
    if (strcmp(command, name) == 0) { \
        __VA_ARGS__;                  \
        return (count) + 1;           \
    }
    ON("header", 2, header_names[header_count] = first, header_texts[header_count++] = words[2])
    ON("create", 2, CALL("CreateProgram", &program, words[2], first, Number(header_count), header_texts, header_names),
       header_count = 0)
    ON("option", 1, options[option_count++] = first)
    ON("compile", 0, CALL("CompileProgram", program, Number(option_count), options), option_count = 0)
    ON("name", 1, CALL("AddNameExpression", program, first))
    ON("lowered", 1, if (CALL("GetLoweredName", program, first, &symbol) == 0) puts(symbol))
    ON("get", 1, Get(first))
    ON("call", 1, CALL(first, program))
    ON("call-with-size", 1, CALL(first, program, &size), printf("%zu\n", size))
    ON("cancel", 0, CALL("SetFlowCallback", program, Number((size_t)&Cancel)))
    ON("link", 0, LinkBitcode())
    ON("destroy", 0, CALL("DestroyProgram", &program))
    ON("about", 0, AskAboutCompiler())
    ON("load", 1, if (!dlopen(first, RTLD_NOW)) exit(2))
    ON("probe", 1, Probe(first))
    ON("write", 2, Write(first, words[2]))
    ON("await", 1, while (access(first, F_OK) != 0) usleep(1000))
    ON("chdir", 1, if (chdir(first) != 0) exit(2))
    ON("setenv", 2, setenv(first, words[2], 1))
    ON("close-all", 0, closefrom(3), printf("%d\n", dup(STDOUT_FILENO)))
    ON("fork", 0, if (fork() != 0) wait(NULL))
    ON("threads", 0, RunOnThreads(words + 1))
    ON("wait", 0, printf("children: %d\n", wait(NULL) > 0))
    exit(2);
}

static void* ObeyAll(void* words) {
    for (char** next = words; *next;) next += Obey(next);
    return NULL;
}

int main(int count, char** words) {
    setvbuf(stdout, NULL, _IONBF, 0);
    prefix = strstr(words[1], "nvrtc") ? "nvrtc" : "hiprtc";
#ifndef LINKED_PREFIX
    if (*words[1] && !(library = dlopen(words[1], RTLD_NOW))) return 2;
#endif
    if (count > 2) ObeyAll(words + 2);
    return 0;
}
