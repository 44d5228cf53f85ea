/* Reference counts and handles. A handle holds an index into one table and a generation, so a stale or wrong one is
 * refused without touching freed memory. It stays valid for as long as its object lives. */
#ifndef WCL_CORE_BASE_OBJECT_H
#define WCL_CORE_BASE_OBJECT_H

#include "runtime/core/base/call.h"

#include <stdint.h>

typedef struct Object Object;

typedef struct ObjectClass {
  /* For sentences. */
  const char *name;
  /* The code for a handle that is not of this class. */
  cl_int invalid;
  /* Frees what the object holds. Runs as the next deferred call, so it may release the lock, unless `dies_at_once`. */
  void (*destroy)(Object *object);
  bool dies_at_once;
} ObjectClass;

/* The first member of every object. */
struct Object {
  const ObjectClass *type;
  /* NULL until it is published. It keeps its value, though no longer valid, while the object is destroyed. */
  void *handle;
  /* Retained, except by a context itself. NULL for what belongs to no context. */
  Context *context;
  /* `references` includes the user's. */
  uint32_t references, user_references;
  DeferredCall destruction;
};

/* A zeroed object with one reference, or NULL. */
void *object_new(const ObjectClass *type, size_t size, Context *context);
/* Gives the object a handle, and the user a reference. Returns false when there is no room. */
bool object_publish(void *object);
/* Both accept NULL. */
void *object_retain(void *object);
void object_release(void *object);
/* Ends the creation of an object, which may be NULL, and takes over the reference to it. Returns its handle, or NULL
 * if `status` is an error. */
void *object_hand_over(void *object, cl_int status, cl_int *errcode_ret);

/* NULL for a handle that is not a live one of this class. */
void *object_lookup(const ObjectClass *type, const void *handle);
/* The same, but the call fails with the reason. */
void *object_find(const ObjectClass *type, const void *handle);
cl_int object_retain_for_user(const ObjectClass *type, const void *handle);
cl_int object_release_for_user(const ObjectClass *type, const void *handle);
/* Fails with CL_INVALID_CONTEXT unless the object belongs to the context. */
cl_int check_same_context(const void *object, const Context *context);

/* Ends a creation that failed before there was an object. */
static inline void *no_object(cl_int status, cl_int *errcode_ret) {
  return object_hand_over(NULL, status, errcode_ret);
}

/* The destructor callbacks of a context or a memory object, the latest first. */
typedef struct Destructor {
  void(CL_CALLBACK *notify)(void *handle, void *user_data);
  void *user_data;
  struct Destructor *next;
} Destructor;

cl_int destructors_add(Destructor **list, void(CL_CALLBACK *notify)(void *, void *), void *user_data);
void destructors_run(Destructor *list, void *handle);

/* From malloc; NULL when memory runs out. A NUL follows the copy. */
void *duplicate_bytes(const void *bytes, size_t size);
/* The same for a string; NULL counts as empty. */
char *duplicate_text(const char *text);

#endif
