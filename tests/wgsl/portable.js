// What the WebGPU of other browsers asks of a shader, beyond what Dawn does.
import { parseWgsl, validate, writeHlsl, writeMsl, writeSpirv } from 'naga-wasm';
import { checkLimits } from './limits.js';

/** Naga takes seconds to parse the few shaders that are longer, so only a long run gives them to it. */
const LONGEST_FOR_NAGA = process.env.WGSL_SEEDS ? Infinity : 200_000;

/** Throws unless Naga, Firefox's compiler, accepts the shader and translates it for Metal, Direct3D and Vulkan. */
function checkWithNaga(shader) {
  let module, info;
  try {
    // Naga has the subgroup functions but not their directive, and its writers take no overrides.
    module = parseWgsl(shader.replace('enable subgroups;', '').replace(/^@id\(\d+\) override/gm, 'const'));
    info = validate(module);
    writeMsl(module, info, { langVersion: [2, 4] });
    writeHlsl(module, info, { shaderModel: '6_0' });
    writeSpirv(module, info);
  } catch (error) {
    throw new Error(`Naga refuses a shader: ${error.message}`, { cause: error });
  } finally {
    info?.free();
    module?.free();
  }
}

/** Checks every shader that this process makes from now on. For one that fails, WebGPU gets one that it refuses. */
export function enforcePortability({ prototype }) {
  const { createShaderModule } = prototype;
  prototype.createShaderModule = function (descriptor) {
    try {
      checkLimits(descriptor.code);
      if (descriptor.code.length <= LONGEST_FOR_NAGA) checkWithNaga(descriptor.code);
    } catch (error) {
      return createShaderModule.call(this, { code: `? ${error.message}` });
    }
    return createShaderModule.call(this, descriptor);
  };
}
