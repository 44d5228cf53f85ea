// What the WebGPU of other browsers asks of a shader, beyond what Dawn does.
import { parseWgsl, validate, writeHlsl, writeMsl, writeSpirv } from 'naga-wasm';
import { checkLimits } from './limits.js';

/** Naga takes seconds to parse the few shaders that are longer, so only a long run gives them to it. */
const LONGEST_FOR_NAGA = process.env.WGSL_SEEDS ? Infinity : 200_000;

/** Naga names its copies of a packed product's operands by their values, and Metal refuses a second declaration. */
function checkMetal(text) {
  for (const body of text.split(/^}/m)) {
    const copies = body.match(/\breinterpreted_\w+(?= =)/g) ?? [];
    if (new Set(copies).size < copies.length) throw new Error('its Metal declares an operand of a dot product twice');
  }
}

/** Throws unless Naga, Firefox's compiler, accepts the shader and translates it for Metal, Direct3D and Vulkan. */
function checkWithNaga(shader) {
  let module, info;
  try {
    // Naga has the subgroup functions but not their directive, and its writers take no overrides.
    module = parseWgsl(shader.replace('enable subgroups;', '').replace(/^@id\(\d+\) override/gm, 'const'));
    info = validate(module);
    checkMetal(writeMsl(module, info, { langVersion: [2, 4] }));
    writeHlsl(module, info, { shaderModel: '6_0' });
    writeSpirv(module, info);
  } catch (error) {
    throw new Error(`Naga refuses a shader: ${error.message}`, { cause: error });
  } finally {
    info?.free();
    module?.free();
  }
}

export let latestShader = '';

/** Checks every shader that this process makes from now on. For one that fails, WebGPU gets one that it refuses. */
export function enforcePortability({ prototype }) {
  const { createShaderModule } = prototype;
  prototype.createShaderModule = function (descriptor) {
    latestShader = descriptor.code;
    try {
      checkLimits(descriptor.code);
      if (descriptor.code.length <= LONGEST_FOR_NAGA) checkWithNaga(descriptor.code);
    } catch (error) {
      return createShaderModule.call(this, { code: `? ${error.message}` });
    }
    return createShaderModule.call(this, descriptor);
  };
}
