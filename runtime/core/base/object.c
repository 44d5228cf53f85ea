#include "runtime/core/base/object.h"

#include <stdlib.h>
#include <string.h>

/* Handles stay below 2^31, so that JavaScript sees them as positive. Freed slots rest in a queue, so a million objects
 * come and go before a handle is given out again. */
enum { INDEX_BITS = 22, MAX_SLOTS = 1 << INDEX_BITS, MAX_GENERATION = 511, RESTING_SLOTS = 2048 };

typedef struct Slot {
  Object *object;
  uint32_t next_free : INDEX_BITS, generation : 32 - INDEX_BITS;
} Slot;

static Slot *slots;
static uint32_t slot_count, slot_capacity;
static uint32_t first_free, last_free, free_count;

static uint32_t index_of(const void *handle) { return (uintptr_t)handle & (MAX_SLOTS - 1); }

static bool make_room(void) {
  if (slot_count < slot_capacity) return true;
  uint32_t capacity = slot_capacity ? 2 * slot_capacity : 2 * RESTING_SLOTS;
  Slot *grown = capacity <= MAX_SLOTS ? realloc(slots, capacity * sizeof *grown) : NULL;
  if (!grown) return false;
  slots = grown;
  slot_capacity = capacity;
  return true;
}

bool object_publish(void *object) {
  uint32_t index;
  if (free_count < RESTING_SLOTS && make_room()) {
    index = slot_count++;
    slots[index] = (Slot){0};
  } else if (free_count) {
    index = first_free;
    first_free = slots[index].next_free;
    free_count--;
  } else {
    return false;
  }
  Slot *slot = &slots[index];
  slot->generation = slot->generation % MAX_GENERATION + 1;
  slot->object = object_retain(object);
  slot->object->user_references = 1;
  slot->object->handle = (void *)((uintptr_t)slot->generation << INDEX_BITS | index);
  return true;
}

static void withdraw_handle(const void *handle) {
  uint32_t index = index_of(handle);
  slots[index].object = NULL;
  if (free_count++)
    slots[last_free].next_free = index;
  else
    first_free = index;
  last_free = index;
}

void *object_new(const ObjectClass *type, size_t size, Context *context) {
  Object *object = calloc(1, size);
  if (object) *object = (Object){.type = type, .context = object_retain(context), .references = 1};
  return object;
}

void *object_retain(void *object) {
  if (object) ((Object *)object)->references++;
  return object;
}

static void destroy(DeferredCall *deferred) {
  Object *object = CONTAINER_OF(deferred, Object, destruction);
  if (object->type->destroy) object->type->destroy(object);
  Object *context = (Object *)object->context;
  if (context != object) object_release(context);
  free(object);
}

void object_release(void *object) {
  Object *released = object;
  if (!released || --released->references) return;
  if (released->handle) withdraw_handle(released->handle);
  if (released->type->dies_at_once)
    destroy(&released->destruction);
  else
    monitor_defer_first(&released->destruction, destroy);
}

void *object_hand_over(void *object, cl_int status, cl_int *errcode_ret) {
  if (status == CL_SUCCESS && !object_publish(object)) status = fail_out_of_memory();
  void *handle = status == CL_SUCCESS ? ((Object *)object)->handle : NULL;
  object_release(object);
  if (errcode_ret) *errcode_ret = status;
  return handle;
}

static Object *live_object(const void *handle) {
  uint32_t index = index_of(handle);
  Object *object = index < slot_count ? slots[index].object : NULL;
  return object && object->handle == handle ? object : NULL;
}

void *object_lookup(const ObjectClass *type, const void *handle) {
  Object *object = live_object(handle);
  return object && object->type == type ? object : NULL;
}

void *object_find(const ObjectClass *type, const void *handle) {
  Object *object = live_object(handle);
  if (object) call_concerns(object->context);
  if (object && object->type == type) return object;
  if (object)
    fail(type->invalid, "the handle given as the %s is that of a different object (%s)", type->name,
         object->type->name);
  else
    fail(type->invalid, handle ? "the %s has been released, or never existed" : "the %s is NULL", type->name);
  return NULL;
}

cl_int object_retain_for_user(const ObjectClass *type, const void *handle) {
  Object *object = object_retain(object_find(type, handle));
  if (!object) return type->invalid;
  object->user_references++;
  return CL_SUCCESS;
}

cl_int object_release_for_user(const ObjectClass *type, const void *handle) {
  Object *object = object_find(type, handle);
  if (!object) return type->invalid;
  if (!object->user_references) return fail(type->invalid, "the %s has been released already", type->name);
  object->user_references--;
  object_release(object);
  return CL_SUCCESS;
}

cl_int check_same_context(const void *object, const Context *context) {
  const Object *checked = object;
  if (checked->context == context) return CL_SUCCESS;
  return fail(CL_INVALID_CONTEXT, "the %s belongs to a different context", checked->type->name);
}

cl_int destructors_add(Destructor **list, void(CL_CALLBACK *notify)(void *, void *), void *user_data) {
  if (!notify) return fail(CL_INVALID_VALUE, "pfn_notify is NULL");
  Destructor *destructor = malloc(sizeof *destructor);
  if (!destructor) return fail_out_of_memory();
  *destructor = (Destructor){notify, user_data, *list};
  *list = destructor;
  return CL_SUCCESS;
}

void destructors_run(Destructor *list, void *handle) {
  while (list) {
    Destructor destructor = *list;
    free(list);
    list = destructor.next;
    monitor_unlock();
    destructor.notify(handle, destructor.user_data);
    monitor_lock();
  }
}

void *duplicate_bytes(const void *bytes, size_t size) {
  char *copy = size < SIZE_MAX ? malloc(size + 1) : NULL;
  if (!copy) return NULL;
  if (size) memcpy(copy, bytes, size);
  copy[size] = 0;
  return copy;
}

char *duplicate_text(const char *text) { return duplicate_bytes(text, text ? strlen(text) : 0); }
