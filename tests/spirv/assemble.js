import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/compiler.js';
import { execute, succeeded } from '../support/programs.js';
import { spirvTool } from '../support/spirv.js';

/** The path of a module, from Khronos's assembler. */
export async function assembleToFile(text, version = '1.4') {
  const cwd = folderWith({ 'module.txt': text });
  succeeded(
    await execute(spirvTool('spirv-as'), ['--target-env', `spv${version}`, 'module.txt', '-o', 'module.spv'], { cwd }),
  );
  return join(cwd, 'module.spv');
}

export const assemble = async (text, version) => readFileSync(await assembleToFile(text, version));

/** A module with a kernel `k(global uint *out)`, in which %put0 to %put7 point to the words of `out`. */
export function kernelModule({ requirements = '', decorations = '', declarations = '', functions = '', body = '' }) {
  const each = (line) => Array.from({ length: 8 }, (_, i) => line(i)).join('\n');
  return `
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Linkage
    ${requirements}
    OpMemoryModel Physical32 OpenCL
    OpEntryPoint Kernel %k "k"
    ${decorations}
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %pointer = OpTypePointer CrossWorkgroup %uint
    %signature = OpTypeFunction %void %pointer
    ${each((i) => `%n${i} = OpConstant %uint ${i}`)}
    ${declarations}
    ${functions}
    %k = OpFunction %void None %signature
    %out = OpFunctionParameter %pointer
    %entry = OpLabel
    ${each((i) => `%put${i} = OpPtrAccessChain %pointer %out %n${i}`)}
    ${body}
    OpReturn
    OpFunctionEnd`;
}
