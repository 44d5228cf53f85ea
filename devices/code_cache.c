#include "devices/code_cache.h"

#include "runtime/host.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_VARIANTS = 32 };

/* DeviceProgram.state holds one for each kernel. */
typedef struct Variants {
  CachedCode *most_recent;
  uint32_t count;
} Variants;

typedef struct CodeCache {
  uint32_t kernel_count;
  Variants kernels[];
} CodeCache;

static HostLock lock;

static Variants *variants_of(const DeviceLaunch *launch) {
  CodeCache *cache = launch->program->state;
  if (!cache) {
    uint32_t count = wcl_kernel_count(launch->program->program);
    cache = calloc(1, sizeof(CodeCache) + count * sizeof(Variants));
    if (!cache) return NULL;
    cache->kernel_count = count;
    launch->program->state = cache;
  }
  return &cache->kernels[launch->kernel_index];
}

static bool are_equal(CodeKey a, CodeKey b) {
  return a.count == b.count && memcmp(a.words, b.words, a.count * sizeof *a.words) == 0;
}

CachedCode *code_cache_find(const DeviceLaunch *launch, CodeKey key) {
  host_lock(&lock);
  Variants *variants = variants_of(launch);
  CachedCode *code = NULL;
  if (variants) {
    CachedCode **link = &variants->most_recent;
    while (*link && !are_equal((*link)->key, key)) link = &(*link)->next;
    code = *link;
    if (code) {
      *link = code->next;
      code->next = variants->most_recent;
      variants->most_recent = code;
      code->references++;
    }
  }
  host_unlock(&lock);
  return code;
}

static CachedCode *remove_oldest(Variants *variants) {
  CachedCode **link = &variants->most_recent;
  while ((*link)->next) link = &(*link)->next;
  CachedCode *oldest = *link;
  *link = NULL;
  variants->count--;
  return oldest;
}

void code_cache_add(const DeviceLaunch *launch, CodeKey key, CachedCode *code) {
  code->references = 1;
  code->key = (CodeKey){malloc(key.count * sizeof *key.words), key.count};
  if (!code->key.words) return;
  memcpy(code->key.words, key.words, key.count * sizeof *key.words);
  CachedCode *evicted = NULL;
  host_lock(&lock);
  Variants *variants = variants_of(launch);
  if (variants) {
    code->references++;
    code->next = variants->most_recent;
    variants->most_recent = code;
    if (++variants->count > MAX_VARIANTS) evicted = remove_oldest(variants);
  }
  host_unlock(&lock);
  code_release(evicted);
}

uint32_t code_cache_variants(const DeviceLaunch *launch) {
  host_lock(&lock);
  const Variants *variants = variants_of(launch);
  uint32_t count = variants ? variants->count : 0;
  host_unlock(&lock);
  return count;
}

void code_release(CachedCode *code) {
  if (!code || --code->references) return;
  free(code->key.words);
  code->destroy(code);
}

void code_cache_free(DeviceProgram *program) {
  CodeCache *cache = program->state;
  for (uint32_t i = 0; cache && i < cache->kernel_count; i++)
    while (cache->kernels[i].most_recent) code_release(remove_oldest(&cache->kernels[i]));
  free(cache);
  program->state = NULL;
}
