import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { buildProgram, runProgram, succeeded } from '../support/programs.js';
import { assembleToFile, kernelModule } from './assemble.js';

const main = kernelModule({
  decorations: `
    OpDecorate %number SpecId 1
    OpDecorate %flag SpecId 2
    OpDecorate %triple LinkageAttributes "triple" Import`,
  declarations: `
    %number = OpSpecConstant %uint 10
    %flag = OpSpecConstantTrue %bool
    %derived = OpSpecConstantOp %uint IAdd %number %n1
    %unary = OpTypeFunction %uint %uint`,
  functions: `
    %triple = OpFunction %uint None %unary
    %x = OpFunctionParameter %uint
    OpFunctionEnd`,
  body: `
    %a = OpFunctionCall %uint %triple %derived
    %b = OpSelect %uint %flag %n7 %n5
    OpStore %put0 %a
    OpStore %put1 %b`,
});

const library = `
  OpCapability Addresses
  OpCapability Kernel
  OpCapability Linkage
  OpMemoryModel Physical32 OpenCL
  OpDecorate %triple LinkageAttributes "triple" Export
  %uint = OpTypeInt 32 0
  %three = OpConstant %uint 3
  %unary = OpTypeFunction %uint %uint
  %triple = OpFunction %uint None %unary
  %x = OpFunctionParameter %uint
  %start = OpLabel
  %result = OpIMul %uint %x %three
  OpReturnValue %result
  OpFunctionEnd`;

test('a C host specializes, links, saves and loads SPIR-V', async () => {
  const program = await buildProgram('spirv', ['tests/spirv/host.c']);
  const args = [await assembleToFile(main), await assembleToFile(library)];
  for (const device of DEVICES)
    assert.equal(succeeded(await runProgram(program, { device, args })), '33 7\n33 7\n303 5\n303 5\n');
});
