// @ts-check
// Finds a WebGPU device and describes it, for wcl_gpu_open. See runtime/emscripten/host.js for the rules of such a file.

async function gpuEntryPoint() {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  if (!Module.importWebgpu) throw new Error('this browser has no WebGPU here: navigator.gpu is missing');
  const webgpu = await Module.importWebgpu().catch((/** @type {Error} */ error) => {
    const [cause] = error.message.split('\n');
    throw new Error(`under Node, WebGPU needs the optional package "webgpu" (npm install webgpu): ${cause}`);
  });
  // Dawn shuts down when this object is collected.
  // With the extension, SwiftShader takes seconds to compile the zeroing of a few kilobytes of local memory.
  const unwanted = 'use_vulkan_zero_initialize_workgroup_memory_extension';
  return (gpuState.dawn ??= webgpu.create([`disable-dawn-features=${unwanted}`]));
}

/** @param {boolean} defaultLimits */
async function gpuRequestDevice(defaultLimits) {
  const entryPoint = await gpuEntryPoint();
  const powerPreference = 'high-performance';
  const adapter =
    (await entryPoint.requestAdapter({ powerPreference })) ??
    (await entryPoint.requestAdapter({ powerPreference, featureLevel: 'compatibility' }));
  if (!adapter) throw new Error('WebGPU found no adapter');
  if (defaultLimits) return adapter.requestDevice();
  const limits = /** @type {const} */ ([
    'maxBufferSize',
    'maxStorageBufferBindingSize',
    'maxStorageBuffersPerShaderStage',
    'maxComputeWorkgroupStorageSize',
    'maxComputeInvocationsPerWorkgroup',
    'maxComputeWorkgroupSizeX',
    'maxComputeWorkgroupSizeY',
    'maxComputeWorkgroupSizeZ',
  ]);
  return adapter.requestDevice({
    requiredLimits: Object.fromEntries(limits.map((name) => [name, adapter.limits[name]])),
    requiredFeatures: /** @type {const} */ (['timestamp-query', 'subgroups']).filter((name) =>
      adapter.features.has(name),
    ),
  });
}

/**
 * Tries what WGSL leaves open. The number just above 1, squared, less the rounded product, leaves something only if fma
 * is fused. Drivers may make one instruction of a minimum and a maximum with constants. None
 * of those is 0 here, since shaders hide theirs.
 * @param {GPUDevice} device
 */
async function gpuProbeFloats(device) {
  const [storage, staging] = [0x8c, 0x9];
  const code = `@group(0) @binding(0) var<storage, read_write> v: vec4f;
    @compute @workgroup_size(1) fn main() {
      let n = v.w;
      let pairs = vec4f(min(n, v.x), min(v.y, n), max(n, v.x), max(v.y, n));
      let clamps = vec4f(max(min(n, 1), -1), min(max(n, -1), 1), max(min(n, 3), 2), min(max(n, 2), 3));
      let kept = (bitcast<vec4u>(pairs) == vec4u(0x3f800001)) & (bitcast<vec4u>(clamps) == bitcast<vec4u>(vec4f(1, -1, 3, 2)));
      v = vec4f(fma(v.x, v.y, v.z), f32(all(kept)), 0, 0);
    }`;
  const compute = { module: device.createShaderModule({ code }) };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  const buffer = device.createBuffer({ size: 16, usage: storage });
  const result = device.createBuffer({ size: 16, usage: staging });
  device.queue.writeBuffer(buffer, 0, new Uint32Array([0x3f800001, 0x3f800001, 0xbf800002, 0x7fc00000]));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  const entries = [{ binding: 0, resource: { buffer } }];
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, result, 0, 16);
  device.queue.submit([encoder.finish()]);
  await result.mapAsync(1);
  const [left, keptAll] = new Float32Array(result.getMappedRange());
  buffer.destroy();
  result.destroy();
  return { hasFma: left === 2 ** -46, keepsNumbers: keptAll === 1 };
}

/**
 * The step to which timestamps are coarsened, in nanoseconds; 0 if there are none, or if empty passes get none.
 * @param {GPUDevice} device
 */
async function gpuTimestampStep(device) {
  if (!device.features.has('timestamp-query')) return 0;
  const [count, size, queryResults, staging] = [4, 32, 0x204, 0x9];
  const querySet = device.createQuerySet({ type: 'timestamp', count });
  const resolved = device.createBuffer({ size, usage: queryResults });
  const result = device.createBuffer({ size, usage: staging });
  const encoder = device.createCommandEncoder();
  for (let first = 0; first < count; first += 2) {
    const timestampWrites = { querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
    encoder.beginComputePass({ timestampWrites }).end();
  }
  encoder.resolveQuerySet(querySet, 0, count, resolved, 0);
  encoder.copyBufferToBuffer(resolved, 0, result, 0, size);
  device.queue.submit([encoder.finish()]);
  await result.mapAsync(1);
  const stamps = [...new BigUint64Array(result.getMappedRange())];
  for (const object of [querySet, resolved, result]) object.destroy();
  const dividesAll = (/** @type {number} */ step) => stamps.every((stamp) => stamp && stamp % BigInt(step) === 0n);
  return [100_000, 65_536, 20_000, 1000, 1].find(dividesAll) ?? 0;
}

/**
 * The first words of a WgslFeatures.
 * @param {GPUDevice} device
 */
function gpuShaderFeatures({ features, limits, adapterInfo }) {
  const language = (globalThis.navigator?.gpu ?? gpuState.dawn)?.wgslLanguageFeatures;
  const [least, most] = [adapterInfo.subgroupMinSize ?? 0, adapterInfo.subgroupMaxSize ?? 0];
  const items = limits.maxComputeInvocationsPerWorkgroup;
  const hasRows = limits.maxComputeWorkgroupSizeX >= items && items % most === 0;
  const hasSubgroups = features.has('subgroups') && language?.has('subgroup_id') && hasRows;
  return [...(hasSubgroups ? [least, most] : [0, 0]), language?.has('packed_4x8_integer_dot_product') ? 1 : 0];
}

/**
 * Fills in a GpuFacts.
 * @param {GPUDevice} device
 * @param {boolean} defaultLimits
 * @param {number} facts
 */
async function gpuDescribe(device, defaultLimits, facts) {
  const { limits, adapterInfo } = device;
  const { vendor, architecture, description } = adapterInfo;
  const name = adapterInfo.device || description || `${vendor} ${architecture}`.trim();
  const isSoftware = adapterInfo.isFallbackAdapter || /swiftshader|llvmpipe/i.test(`${name} ${architecture}`);
  const [timestampStep, floats] = await Promise.all([gpuTimestampStep(device), gpuProbeFloats(device)]);
  const words = Uint32Array.of(
    Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize, 2 ** 31),
    limits.maxStorageBuffersPerShaderStage,
    limits.maxComputeWorkgroupStorageSize,
    limits.maxComputeInvocationsPerWorkgroup,
    limits.maxComputeWorkgroupSizeX,
    limits.maxComputeWorkgroupSizeY,
    limits.maxComputeWorkgroupSizeZ,
    Number(isSoftware),
    timestampStep,
    Number(floats.hasFma),
    ...(defaultLimits ? [0, 0, 0, 0] : [...gpuShaderFeatures(device), Number(floats.keepsNumbers)]),
  );
  const [nameSize, vendorSize] = [128, 64];
  hostBytes(facts, words.byteLength).set(new Uint8Array(words.buffer));
  stringToUTF8(`WebGPU ${name}`.trim(), facts + words.byteLength, nameSize);
  stringToUTF8(vendor || 'unknown', facts + words.byteLength + nameSize, vendorSize);
  Module.currentGpu = { device, adapterInfo, isSoftware };
}

/**
 * @param {boolean} defaultLimits
 * @param {number} facts
 * @param {number} opened
 * @param {number} lost
 */
function wcl_gpu_open(defaultLimits, facts, opened, lost) {
  const open = async () => {
    const device = Module.gpuDevice ?? (await gpuRequestDevice(defaultLimits));
    await gpuDescribe(device, defaultLimits, facts >>> 0);
    return device;
  };
  open().then(
    (device) => {
      gpuState.device = device;
      gpuState.uploaders = [];
      gpuState.loss = device.lost.then(({ message }) => {
        const failure = { status: gpuStatus.lost, message: `the GPU device was lost: ${message}` };
        // The next discovery asks for a new one.
        if (Module.gpuDevice === device) delete Module.gpuDevice;
        gpuSettle(lost, failure);
        return failure;
      });
      gpuSettle(opened);
    },
    (error) => gpuSettle(opened, gpuFailure(error)),
  );
}

addToLibrary({
  $gpuEntryPoint: gpuEntryPoint,
  $gpuRequestDevice: gpuRequestDevice,
  $gpuProbeFloats: gpuProbeFloats,
  $gpuTimestampStep: gpuTimestampStep,
  $gpuShaderFeatures: gpuShaderFeatures,
  $gpuDescribe: gpuDescribe,
  wcl_gpu_open,
  wcl_gpu_open__deps: [
    ...['$gpuEntryPoint', '$gpuRequestDevice', '$gpuProbeFloats', '$gpuDescribe', '$gpuSettle'],
    ...['$gpuTimestampStep', '$gpuShaderFeatures', '$hostBytes', '$stringToUTF8'],
  ],
});
