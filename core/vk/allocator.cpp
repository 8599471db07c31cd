// The Vulkan Memory Allocator is a header; this file compiles it.
#define VMA_IMPLEMENTATION
#include <vma/vk_mem_alloc.h>
