/* Which modules can be read: capabilities, extensions and models. */
#include <string.h>

#include "compiler/spirv/reader.h"

static const char not_a_kernel[] = "the module is a shader, for Vulkan or OpenGL; only OpenCL kernels are supported";

/* In both lists, what only the CPU device has comes last. */
enum { CPU_CAPABILITIES = 5, CPU_EXTENSIONS = 1 };
static const uint32_t capabilities[] = {SpvCapabilityAddresses,
                                        SpvCapabilityLinkage,
                                        SpvCapabilityKernel,
                                        SpvCapabilityVector16,
                                        SpvCapabilityFloat16Buffer,
                                        SpvCapabilityFloat64,
                                        SpvCapabilityInt64,
                                        SpvCapabilityImageBasic,
                                        SpvCapabilityImageReadWrite,
                                        SpvCapabilityGroups,
                                        SpvCapabilitySubgroupDispatch,
                                        SpvCapabilityGroupNonUniform,
                                        SpvCapabilityGroupNonUniformVote,
                                        SpvCapabilityGroupNonUniformArithmetic,
                                        SpvCapabilityGroupNonUniformBallot,
                                        SpvCapabilityGroupNonUniformClustered,
                                        SpvCapabilityGroupNonUniformShuffle,
                                        SpvCapabilityGroupNonUniformShuffleRelative,
                                        SpvCapabilityGroupNonUniformRotateKHR,
                                        SpvCapabilityLiteralSampler,
                                        SpvCapabilityInt16,
                                        SpvCapabilityGenericPointer,
                                        SpvCapabilityInt8,
                                        SpvCapabilitySampled1D,
                                        SpvCapabilityImage1D,
                                        SpvCapabilitySampledBuffer,
                                        SpvCapabilityImageBuffer,
                                        SpvCapabilityExpectAssumeKHR,
                                        SpvCapabilityAtomicFloat32AddEXT,
                                        SpvCapabilityAtomicFloat32MinMaxEXT,
                                        SpvCapabilityFloat16,
                                        SpvCapabilityBitInstructions,
                                        SpvCapabilityDotProduct,
                                        SpvCapabilityDotProductInput4x8Bit,
                                        SpvCapabilityDotProductInput4x8BitPacked,
                                        SpvCapabilityAtomicFloat64AddEXT,
                                        SpvCapabilityAtomicFloat64MinMaxEXT,
                                        SpvCapabilityInt64Atomics,
                                        SpvCapabilityFunctionPointersINTEL,
                                        SpvCapabilityIndirectReferencesINTEL};
static const char *const extensions[] = {"SPV_EXT_shader_atomic_float_add",
                                         "SPV_EXT_shader_atomic_float_min_max",
                                         "SPV_KHR_bit_instructions",
                                         "SPV_KHR_expect_assume",
                                         "SPV_KHR_integer_dot_product",
                                         "SPV_KHR_linkonce_odr",
                                         "SPV_KHR_no_integer_wrap_decoration",
                                         "SPV_KHR_non_semantic_info",
                                         "SPV_KHR_subgroup_rotate",
                                         "SPV_INTEL_function_pointers"};

WclSpirvSupport wcl_spirv_support(const WclTarget *target) {
  bool is_gpu = target->back_end == WCL_WGSL;
  return (WclSpirvSupport){capabilities, extensions, COUNT_OF(capabilities) - (is_gpu ? CPU_CAPABILITIES : 0),
                           COUNT_OF(extensions) - (is_gpu ? CPU_EXTENSIONS : 0)};
}

static void check_capability(Reader *r, uint32_t capability) {
  r->declares_kernels |= capability == SpvCapabilityKernel;
  /* Clang declares it for a flexible array member. */
  if (capability == SpvCapabilityShader && r->declares_kernels) return;
#define LACKING(Name) \
  case SpvCapability##Name: refuse(r, "the module needs the capability %s, which is not supported", #Name)
  switch (capability) {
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
    LACKING(NamedBarrier);
    LACKING(PipeStorage);
  default: break;
  }
#undef LACKING
  for (uint32_t i = 0; i < COUNT_OF(capabilities); i++)
    if (capability == capabilities[i]) return;
  refuse(r, "the module needs capability number %u, which is not supported", capability);
}

static void check_extension(const Reader *r, const char *name) {
  for (uint32_t i = 0; i < COUNT_OF(extensions); i++)
    if (!strcmp(name, extensions[i])) return;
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
