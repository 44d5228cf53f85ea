/* Contexts. */
#ifndef WCL_CORE_CONTEXT_H
#define WCL_CORE_CONTEXT_H

#include "runtime/core/addresses.h"
#include "runtime/core/storage.h"

enum { MAX_CONTEXT_PROPERTIES = 9 };

typedef void CL_CALLBACK ContextNotify(const char *text, const void *private_info, size_t size, void *user_data);
typedef void CL_CALLBACK PrintfCallback(const char *text, size_t length, size_t complete, void *user_data);

typedef struct Command Command;

/* Commands that wait for the same thing. Starts zeroed. */
typedef struct Line {
  Command *first, *last;
} Line;

/* In the user's order, and at most one of each side. */
typedef struct ProcessorList {
  Processor *items[SIDE_COUNT];
  cl_uint count;
} ProcessorList;

struct Context {
  Object object;
  ProcessorList processors;
  cl_context_properties properties[MAX_CONTEXT_PROPERTIES];
  size_t properties_size;
  ContextNotify *notify;
  void *user_data;
  Destructor *destructors;
  AddressMap addresses;

  PrintfCallback *print;
  /* Kernels that print take turns at the one buffer. */
  Storage printf_buffer;
  bool printf_buffer_is_reset;
  Command *printer;
  Line waiting_printers;

  Job loss_report;
  Context *next, **link;
};

extern const ObjectClass context_class;

static inline Context *find_context(cl_context handle) { return object_find(&context_class, handle); }

/* NULL when memory runs out. */
Context *context_new(const ProcessorList *processors, size_t printf_buffer_size);
void contexts_report_loss(const Processor *processor);

bool processors_include(const ProcessorList *list, const Processor *processor);
/* NULL if the list has none on that side. */
Processor *processor_on(const ProcessorList *list, Side side);
/* Looks the devices up, and drops repeats. Each has to be in `allowed`, unless that is NULL. */
cl_int find_processors(cl_uint count, const cl_device_id *handles, const ProcessorList *allowed, ProcessorList *list);

/* The largest memory object that some device of the context takes. */
uint64_t context_max_allocation(const Context *context);
bool context_has_images(const Context *context);
static inline bool context_has_svm(const Context *context) { return processor_on(&context->processors, SIDE_HOST); }

#endif
