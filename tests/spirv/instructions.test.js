// Instructions that the usual producers seldom or never emit, and modules that have to be refused.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileEach, folderWith } from '../support/compiler.js';
import { describeOnEachDevice } from '../support/devices.js';
import { assemble, kernelModule } from './assemble.js';

const stores = (...ids) => ids.map((id, i) => `OpStore %put${i} %${id}`).join('\n');

const CASES = {
  'remainders take the sign of the divisor, and wide results have two halves': {
    declarations: `
      %minus7 = OpConstant %uint 0xfffffff9
      %f7 = OpConstant %float 7
      %fminus3 = OpConstant %float -3
      %pair = OpTypeStruct %uint %uint`,
    body: `
      %a = OpSMod %uint %minus7 %n3
      %b = OpSRem %uint %minus7 %n3
      %real = OpFMod %float %f7 %fminus3
      %c = OpConvertFToS %uint %real
      %sum = OpIAddCarry %pair %minus7 %n7
      %d = OpCompositeExtract %uint %sum 1
      %product = OpSMulExtended %pair %minus7 %n7
      %e = OpCompositeExtract %uint %product 0
      %f = OpCompositeExtract %uint %product 1
      %g = OpBitCount %uint %minus7
      ${stores('a', 'b', 'c', 'd', 'e', 'f', 'g')}`,
    expected: [2, -1, -2, 1, -49, -1, 30],
  },
  'bit fields and dot products of bytes': {
    requirements: `
      OpCapability BitInstructions
      OpCapability DotProduct
      OpCapability DotProductInput4x8BitPacked
      OpExtension "SPV_KHR_bit_instructions"
      OpExtension "SPV_KHR_integer_dot_product"`,
    declarations: `
      %bytes = OpConstant %uint 0xff0203fe
      %most = OpConstant %uint 0x7ffffff0`,
    body: `
      %a = OpBitFieldInsert %uint %n1 %n7 %n4 %n2
      %b = OpBitFieldSExtract %uint %n6 %n1 %n2
      %c = OpBitFieldUExtract %uint %n6 %n1 %n2
      %d = OpBitReverse %uint %n6
      %e = OpSDot %uint %bytes %bytes PackedVectorFormat4x8Bit
      %f = OpUDot %uint %bytes %bytes PackedVectorFormat4x8Bit
      %g = OpSUDotAccSat %uint %bytes %bytes %n1 PackedVectorFormat4x8Bit
      %h = OpSDotAccSat %uint %bytes %bytes %most PackedVectorFormat4x8Bit
      ${stores('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h')}`,
    expected: [0x31, -1, 3, 0x60000000, 18, 255 ** 2 + 13 + 254 ** 2, -255 + 13 - 2 * 254 + 1, 0x7fffffff],
  },
  'arrays and structs are values, in phis, selections and calls': {
    declarations: `
      %pair = OpTypeArray %uint %n2
      %first = OpConstantComposite %pair %n1 %n2
      %second = OpConstantNull %pair
      %changer = OpTypeFunction %pair %pair`,
    functions: `
      %change = OpFunction %pair None %changer
      %given = OpFunctionParameter %pair
      %start = OpLabel
      %head = OpCompositeExtract %uint %given 0
      %more = OpIAdd %uint %head %n5
      %changed = OpCompositeInsert %pair %more %given 0
      OpReturnValue %changed
      OpFunctionEnd`,
    body: `
      OpBranch %loop
      %loop = OpLabel
      %x = OpPhi %pair %first %entry %y %loop
      %y = OpPhi %pair %second %entry %next %loop
      %i = OpPhi %uint %n0 %entry %j %loop
      %next = OpFunctionCall %pair %change %x
      %j = OpIAdd %uint %i %n1
      %again = OpULessThan %bool %j %n4
      OpBranchConditional %again %loop %exit
      %exit = OpLabel
      %chosen = OpSelect %pair %again %x %y
      %a = OpCompositeExtract %uint %x 0
      %b = OpCompositeExtract %uint %chosen 0
      %c = OpCompositeExtract %uint %chosen 1
      ${stores('a', 'b', 'c')}`,
    expected: [5, 11, 2],
  },
  'constants are computed, addresses among them': {
    declarations: `
      %table_type = OpTypeArray %uint %n3
      %to_table = OpTypePointer UniformConstant %table_type
      %to_word = OpTypePointer UniformConstant %uint
      %to_pointer = OpTypePointer UniformConstant %to_word
      %product = OpSpecConstantOp %uint IMul %n6 %n7
      %is_less = OpSpecConstantOp %bool ULessThan %n1 %n2
      %choice = OpSpecConstantOp %uint Select %is_less %n4 %n5
      %words = OpSpecConstantComposite %table_type %n1 %n1 %product
      %edited = OpSpecConstantOp %table_type CompositeInsert %choice %words 1
      %middle = OpSpecConstantOp %uint CompositeExtract %edited 1
      %table = OpVariable %to_table UniformConstant %edited
      %last = OpSpecConstantOp %to_word InBoundsPtrAccessChain %table %n0 %n2
      %indirect = OpVariable %to_pointer UniformConstant %last`,
    body: `
      %address = OpLoad %to_word %indirect
      %a = OpLoad %uint %address
      ${stores('a', 'middle')}`,
    expected: [42, 4],
  },
  'a group of decorations packs a struct, and a copy may have any size': {
    requirements: 'OpCapability Int8',
    decorations: `
      OpDecorate %group CPacked
      %group = OpDecorationGroup
      OpGroupDecorate %group %packed`,
    declarations: `
      %uchar = OpTypeInt 8 0
      %packed = OpTypeStruct %uchar %uint
      %to_packed = OpTypePointer CrossWorkgroup %packed`,
    body: `
      %cast = OpBitcast %to_packed %out
      %member = OpAccessChain %pointer %cast %n1
      OpStore %member %n3 Aligned 1
      %zero = OpLoad %uint %put7
      %size = OpIAdd %uint %zero %n2
      OpCopyMemorySized %put2 %out %size
      %a = OpPtrDiff %uint %put6 %put1
      OpStore %put3 %a`,
    expected: [0x300, 0, 0x300, 5],
  },
};

const plain = kernelModule({ body: stores('n7') });
const REFUSALS = {
  'a module without addresses': [plain.replace('Physical32', 'Logical'), /not Physical32 or Physical64/],
  'a Vulkan shader': ['OpCapability Shader\nOpMemoryModel Logical GLSL450', /is a shader, for Vulkan/],
  'a capability that is lacking': [kernelModule({ requirements: 'OpCapability Pipes' }), /capability Pipes/],
  'an unknown extension': [kernelModule({ requirements: 'OpExtension "SPV_X_y"' }), /extension SPV_X_y/],
  'a later version': [plain, /version 1.6, and only 1.0 to 1.4/, '1.6'],
  'operands of the wrong type': [kernelModule({ body: '%x = OpFAdd %float %n1 %n2' }), /malformed.*opcode 129/],
  'a use before the definition': [kernelModule({ body: '%x = OpIAdd %uint %x %n2' }), /is not a value here/],
  recursion: [kernelModule({ body: '%x = OpFunctionCall %void %k %out' }), /recursi/],
};

test('ContractionOff keeps a product from being fused on the GPU', async () => {
  const body = `
    %bits = OpLoad %uint %put0
    %x = OpBitcast %float %bits
    %square = OpFMul %float %x %x
    %sum = OpFAdd %float %square %x
    %result = OpBitcast %uint %sum
    ${stores('result')}`;
  const shaderOf = async (decorations) => {
    const folder = folderWith({ 'k.spv': await assemble(kernelModule({ decorations, body })) });
    return (await compileEach(folder, ['k.spv'], { flags: ['--emit', 'wgsl'] }))[0].output;
  };
  const [free, strict] = [await shaderOf(''), await shaderOf('OpExecutionMode %k ContractionOff')];
  assert.ok(strict.length > free.length, strict);
});

describeOnEachDevice('SPIR-V instructions', (cl) => {
  async function assertWrites(code, expected) {
    const out = cl.buffer(Int32Array, 8);
    (await cl.build(code, { options: '-wasmcl-validate' })).kernels.k({ global: 1 }, out);
    assert.deepEqual([...(await out.read())].slice(0, expected.length), expected);
  }

  for (const [name, { expected, ...parts }] of Object.entries(CASES))
    test(name, async () => assertWrites(await assemble(kernelModule(parts)), expected));

  test('a work-group size may be given by constants', async () => {
    const code = await assemble(kernelModule({ decorations: 'OpExecutionModeId %k LocalSizeId %n2 %n3 %n1' }));
    const { k } = (await cl.build(code)).kernels;
    const out = cl.buffer(Int32Array, 8);
    await k({ global: [4, 3], local: [2, 3] }, out);
    await assert.rejects(async () => k({ global: [4, 3], local: [4, 3] }, out), { code: 'CL_INVALID_WORK_GROUP_SIZE' });
  });

  test('every version from 1.0 to 1.4 is read', async () => {
    for (const minor of [0, 1, 2, 3, 4]) await assertWrites(await assemble(plain, `1.${minor}`), [7]);
  });

  for (const [name, [text, message, version]] of Object.entries(REFUSALS))
    test(`${name} is refused by name`, async () => assert.rejects(cl.build(await assemble(text, version)), message));

  test('a truncated module is refused', async () =>
    assert.rejects(cl.build((await assemble(plain)).subarray(0, -4)), /truncated/));
});
