#include "runtime/api/properties.h"

cl_int check_properties(const cl_properties *list, const cl_properties *known, cl_int code, size_t *size) {
  size_t length = 0;
  for (unsigned seen = 0; list && list[length]; length += 2) {
    unsigned index = 0;
    while (known[index] && known[index] != list[length]) index++;
    if (!known[index]) return fail(code, "the property 0x%llX is not supported here", list[length]);
    if (seen & 1U << index) return fail(code, "the property 0x%llX is given twice", list[length]);
    seen |= 1U << index;
  }
  *size = list ? (length + 1) * sizeof *list : 0;
  return CL_SUCCESS;
}

static const cl_properties *find_value(const cl_properties *list, cl_properties name) {
  for (; list && *list; list += 2)
    if (*list == name) return list + 1;
  return NULL;
}

bool has_property(const cl_properties *list, cl_properties name) { return find_value(list, name); }

cl_properties property_value(const cl_properties *list, cl_properties name, cl_properties fallback) {
  const cl_properties *value = find_value(list, name);
  return value ? *value : fallback;
}

cl_int check_property_bits(const cl_properties *list, cl_properties name, cl_bitfield allowed, cl_int code) {
  cl_bitfield unknown = property_value(list, name, 0) & ~allowed;
  return unknown ? fail(code, "the property 0x%llX cannot have the bits 0x%llX here", name, unknown) : CL_SUCCESS;
}
