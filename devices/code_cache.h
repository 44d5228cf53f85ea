/* The code that a device has generated for a program: for each kernel, its most recently used variants. Safe on any
 * thread. */
#ifndef WCL_DEVICES_CODE_CACHE_H
#define WCL_DEVICES_CODE_CACHE_H

#include "runtime/device.h"

typedef struct CodeKey {
  uint32_t *words, count;
} CodeKey;

/* The first member of a device's own record. */
typedef struct CachedCode {
  /* Frees the record, once the cache and every user have released it. */
  void (*destroy)(struct CachedCode *code);
  /* The cache's own. */
  _Atomic uint32_t references;
  CodeKey key;
  struct CachedCode *next;
} CachedCode;

/* Gives the caller a reference, or NULL. */
CachedCode *code_cache_find(const DeviceLaunch *launch, CodeKey key);
/* Gives the caller the first reference. When memory runs out, the code merely stays out of the cache. */
void code_cache_add(const DeviceLaunch *launch, CodeKey key, CachedCode *code);
uint32_t code_cache_variants(const DeviceLaunch *launch);
void code_release(CachedCode *code);
void code_cache_free(DeviceProgram *program);

#endif
