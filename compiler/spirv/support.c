/* Which modules can be read: capabilities, extensions and models. */
#include <string.h>

#include "compiler/spirv/reader.h"

static const char not_a_kernel[] = "the module is a shader, for Vulkan or OpenGL; only OpenCL kernels are supported";

static void check_capability(Reader *r, uint32_t capability) {
  r->declares_kernels |= capability == SpvCapabilityKernel;
  /* Clang declares it for a flexible array member. */
  if (capability == SpvCapabilityShader && r->declares_kernels) return;
#define LACKING(Name) \
  case SpvCapability##Name: refuse(r, "the module needs the capability %s, which is not supported", #Name)
  switch (capability) {
  case SpvCapabilityAddresses:
  case SpvCapabilityLinkage:
  case SpvCapabilityKernel:
  case SpvCapabilityVector16:
  case SpvCapabilityFloat16Buffer:
  case SpvCapabilityFloat64:
  case SpvCapabilityInt64:
  case SpvCapabilityImageBasic:
  case SpvCapabilityImageReadWrite:
  case SpvCapabilityGroups:
  case SpvCapabilityLiteralSampler:
  case SpvCapabilityInt16:
  case SpvCapabilityGenericPointer:
  case SpvCapabilityInt8:
  case SpvCapabilitySampled1D:
  case SpvCapabilityImage1D:
  case SpvCapabilitySampledBuffer:
  case SpvCapabilityImageBuffer:
  case SpvCapabilityExpectAssumeKHR:
  case SpvCapabilityAtomicFloat32AddEXT:
  case SpvCapabilityAtomicFloat32MinMaxEXT:
  case SpvCapabilityAtomicFloat64AddEXT:
  case SpvCapabilityAtomicFloat64MinMaxEXT:
  case SpvCapabilityFloat16: return;
  case SpvCapabilityInt64Atomics:
    if (r->module && r->module->target.back_end == WCL_WGSL)
      refuse(r, "the module needs the capability Int64Atomics, which the GPU device lacks");
    return;
  case SpvCapabilityFunctionPointersINTEL:
  case SpvCapabilityIndirectReferencesINTEL:
    if (r->module && r->module->target.back_end == WCL_WGSL)
      refuse(r, "the module needs function pointers, which the GPU device lacks");
    return;
  case SpvCapabilityMatrix:
  case SpvCapabilityShader:
    refuse(r, not_a_kernel);
    LACKING(ImageMipmap);
    LACKING(Pipes);
    LACKING(DeviceEnqueue);
    LACKING(SubgroupDispatch);
    LACKING(NamedBarrier);
    LACKING(PipeStorage);
    LACKING(GroupNonUniform);
  default: refuse(r, "the module needs capability number %u, which is not supported", capability);
  }
#undef LACKING
}

static void check_extension(const Reader *r, const char *name) {
  static const char *const supported[] = {"SPV_EXT_shader_atomic_float_add",
                                          "SPV_EXT_shader_atomic_float_min_max",
                                          "SPV_INTEL_function_pointers",
                                          "SPV_KHR_expect_assume",
                                          "SPV_KHR_linkonce_odr",
                                          "SPV_KHR_no_integer_wrap_decoration",
                                          "SPV_KHR_non_semantic_info"};
  for (uint32_t i = 0; i < COUNT_OF(supported); i++)
    if (!strcmp(name, supported[i])) return;
  refuse(r, "the module needs the extension %.100s, which is not supported", name);
}

static void check_models(Reader *r) {
  uint32_t addressing = next_word(r);
  if (next_word(r) != SpvMemoryModelOpenCL) refuse(r, not_a_kernel);
  if (addressing != SpvAddressingModelPhysical32 && addressing != SpvAddressingModelPhysical64)
    refuse(r, "the addressing model is not Physical32 or Physical64");
  r->pointer_size = addressing == SpvAddressingModelPhysical64 ? 8 : 4;
}

static void import_instructions(Reader *r) {
  Entry *set = next_result(r);
  const char *name = next_string(r);
  if (!strcmp(name, "OpenCL.std"))
    set->kind = ENTRY_OPENCL_STD;
  else if (strstr(name, "NonSemantic.") == name || strstr(name, "DebugInfo") || !strcmp(name, "SPIRV.debug"))
    set->kind = ENTRY_DEBUG_SET;
  else
    refuse(r, "the module needs the instruction set %.100s, which is not supported", name);
}

bool check_requirement(Reader *r) {
  switch (r->cursor.op) {
  case SpvOpCapability: check_capability(r, next_word(r)); return true;
  case SpvOpExtension: check_extension(r, next_string(r)); return true;
  case SpvOpExtInstImport: import_instructions(r); return true;
  case SpvOpMemoryModel: check_models(r); return true;
  default: return false;
  }
}
