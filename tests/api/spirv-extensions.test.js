// SPIR-V's extensions. With WASMCL_PEER=intel the first test runs there instead.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { assemble, assembleToFile, kernelModule } from '../spirv/assemble.js';
import { folderWith } from '../support/compiler.js';
import { contextOn, describeOnEachDevice, DEVICES } from '../support/devices.js';
import { buildForPeer, peerEnvironment } from '../support/peers.js';
import { buildProgram, execute, runProgram, succeeded } from '../support/programs.js';
import { spirvTool } from '../support/spirv.js';

const PRELUDE = `#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
  typedef int (*Unary)(int);
  typedef struct { int a[3]; } Triple;
  int negate(int x);
  Unary choose(int i);`;

const LIBRARY = `${PRELUDE}
  int negate(int x) { return -x; }
  static int twice(int x) { return 2 * x; }
  // It calls functions of its own signature, and so seems to reach itself.
  static int nested(int x) { return choose(x % 2)(x) + 100; }
  Unary choose(int i) { return i == 0 ? negate : i == 1 ? twice : nested; }`;

const MAIN = `${PRELUDE}
  static Triple spoil(Triple t) { t.a[0] += t.a[2]; return t; }
  static Triple keep(Triple t) { return t; }
  kernel void k(global int *out, ulong given) {
    int i = get_global_id(0);
    out += 4 * i;
    out[0] = choose(i % 3)(i);
    out[1] = ((Unary)given)(i);
    out[2] = choose(i % 3) == negate;
    Triple before = {{i, 0, 10}}, after = (i % 2 ? spoil : keep)(before);
    out[3] = 1000 * before.a[0] + after.a[0];
  }`;

async function produce(source, level) {
  const cwd = folderWith({ 'module.cl': source });
  const flags = ['--no-default-config', '--target=spir64', '-cl-std=CL2.0', level, '-emit-llvm', '-c'];
  succeeded(await execute(spirvTool('clang-19'), [...flags, 'module.cl'], { cwd }));
  const options = ['--spirv-max-version=1.4', '--spirv-ext=+SPV_INTEL_function_pointers'];
  succeeded(await execute(spirvTool('llvm-spirv-19'), [...options, 'module.bc'], { cwd }));
  return join(cwd, 'module.spv');
}

/** Marks `negate` as Intel's compilers mark a function whose address the host asks for. */
async function withIndirectReference(path) {
  const text = succeeded(await execute(spirvTool('spirv-dis'), [path]))
    .replace('OpCapability Kernel', '$&\nOpCapability IndirectReferencesINTEL')
    .replace('OpDecorate %negate ', '$&ReferencedIndirectlyINTEL\n$&');
  return assembleToFile(text);
}

const skip = !DEVICES.includes('cpu');

test('function pointers lead across modules, nest, and come from the host', { skip }, async () => {
  const peer = process.env.WASMCL_PEER;
  const host = await (peer ? buildForPeer : buildProgram)('function-pointers', ['tests/api/function-pointers/host.c']);
  const unary = [(x) => -x, (x) => 2 * x, (x) => unary[x % 2](x) + 100];
  const resultsOf = (i) => [unary[i % 3](i), -i, Number(i % 3 === 0), 1001 * i + 10 * (i % 2)];
  for (const level of ['-O0', '-O2']) {
    // wasmcl finds the function without the mark too.
    const library = await produce(LIBRARY, level);
    const args = [await produce(MAIN, level), peer || level === '-O2' ? await withIndirectReference(library) : library];
    // Intel's vectorizer crashes on this kernel, on a processor with AVX2.
    const env = peer && { ...peerEnvironment(peer), CL_CONFIG_USE_VECTORIZER: 'False' };
    const run = peer ? execute(host, args, { env }) : runProgram(host, { args, device: 'cpu' });
    assert.equal(succeeded(await run).trim(), [0, 1, 2, 3, 4, 5].flatMap(resultsOf).join(' '));
  }
});

test('a call of what is no function fails the launch', { skip }, async () => {
  const module = kernelModule({
    requirements: 'OpCapability FunctionPointersINTEL\nOpExtension "SPV_INTEL_function_pointers"',
    declarations: '%nullary = OpTypeFunction %uint\n%code = OpTypePointer CodeSectionINTEL %nullary',
    body: `%number = OpLoad %uint %put0
      %address = OpConvertUToPtr %code %number
      %result = OpFunctionPointerCallINTEL %uint %address
      OpStore %put1 %result`,
  });
  const cl = await contextOn('cpu');
  const { kernels } = await cl.build(await assemble(module));
  await assert.rejects(kernels.k({ global: 1 }, cl.buffer(Uint32Array, 8)), { code: 'CL_OUT_OF_RESOURCES' });
});

describeOnEachDevice('float atomics in SPIR-V', (cl) => {
  test('add, and keep the least and the greatest', async () => {
    const atomics = ['Add', 'Min', 'Max'].map(
      (name, i) => `%at${i} = OpBitcast %to_float %put${i}
        %old${i} = OpAtomicF${name}EXT %float %at${i} %n1 %n0 %half`,
    );
    const module = kernelModule({
      requirements: `OpCapability AtomicFloat32AddEXT
        OpCapability AtomicFloat32MinMaxEXT
        OpExtension "SPV_EXT_shader_atomic_float_add"
        OpExtension "SPV_EXT_shader_atomic_float_min_max"`,
      declarations: '%to_float = OpTypePointer CrossWorkgroup %float\n%half = OpConstant %float 0.5',
      body: atomics.join('\n'),
    });
    const { kernels } = await cl.build(await assemble(module));
    const values = cl.buffer(Float32Array.of(1, 1, NaN, 0, 0, 0, 0, 0));
    kernels.k({ global: 1000 }, values.as(Uint32Array));
    assert.deepEqual([...(await values.read()).subarray(0, 3)], [501, 0.5, 0.5]);
  });
});

describeOnEachDevice('hints and shared definitions in SPIR-V', (cl) => {
  test('are advertised, and change no result', async () => {
    for (const name of ['expect_assume', 'spirv_linkonce_odr', 'spirv_no_integer_wrap_decoration'])
      assert.ok(cl.device.extensions.includes(`cl_khr_${name}`), name);
    const module = kernelModule({
      requirements: `OpCapability ExpectAssumeKHR
        OpExtension "SPV_KHR_expect_assume"
        OpExtension "SPV_KHR_linkonce_odr"
        OpExtension "SPV_KHR_no_integer_wrap_decoration"`,
      decorations: 'OpDecorate %next LinkageAttributes "next" LinkOnceODR\nOpDecorate %sum NoSignedWrap',
      declarations: '%unary = OpTypeFunction %uint %uint',
      functions: `%next = OpFunction %uint None %unary
        %x = OpFunctionParameter %uint
        %start = OpLabel
        %sum = OpIAdd %uint %x %n1
        OpReturnValue %sum
        OpFunctionEnd`,
      body: `%given = OpLoad %uint %put0
        %is_large = OpUGreaterThan %bool %given %n7
        OpAssumeTrueKHR %is_large
        %unexpected = OpExpectKHR %uint %given %n2
        %result = OpFunctionCall %uint %next %unexpected
        OpStore %put1 %result`,
    });
    const { kernels } = await cl.build(await assemble(module, '1.2'));
    const values = cl.buffer(Uint32Array.of(41, 0, 0, 0, 0, 0, 0, 0));
    kernels.k({ global: 1 }, values);
    assert.equal((await values.read())[1], 42);
  });
});
