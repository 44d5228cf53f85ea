/* The lists of names and values, ended by 0, that queues, samplers and memory objects are created with. */
#ifndef WCL_API_PROPERTIES_H
#define WCL_API_PROPERTIES_H

#include "runtime/core/base/call.h"

/* Checks that each name is one of `known`, which ends with 0, and comes once; else fails with `code`. Gives the
 * list's size in bytes, which is 0 for NULL. */
cl_int check_properties(const cl_properties *list, const cl_properties *known, cl_int code, size_t *size);
/* Fails with `code` if the property has a bit that is not `allowed`. */
cl_int check_property_bits(const cl_properties *list, cl_properties name, cl_bitfield allowed, cl_int code);
bool has_property(const cl_properties *list, cl_properties name);
cl_properties property_value(const cl_properties *list, cl_properties name, cl_properties fallback);

#endif
