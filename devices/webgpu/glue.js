// @ts-check
// The calls of glue.h, but for wcl_gpu_open. See runtime/emscripten/host.js for the rules of such a file.

/** @typedef {{ status: number, message: string }} GpuFailure */
/** @typedef {{ buffer: GPUBuffer, isBorrowed?: boolean, mappedSize?: number, mapped?: ArrayBuffer }} BufferRecord */
/** @typedef {{ pipeline?: GPUComputePipeline, layout: GPUBindGroupLayout }} PipelineRecord */

/** DeviceStatus. */
const gpuStatus = { outOfMemory: 2, fault: 3, lost: 5 };

const gpuState = {
  /** @type {GPU | null} */
  dawn: null,
  device: /** @type {GPUDevice} */ (/** @type {unknown} */ (null)),
  /** @type {Promise<GpuFailure> | null} */
  loss: null,
  /** @type {Map<number, any>} The C side knows what kind of object each handle stands for. */
  objects: new Map(),
  lastHandle: 0,
  /** @type {GPUCommandEncoder | null} */
  encoder: null,
  /** @type {GPUComputePassEncoder | null} */
  pass: null,
  pipelineOfPass: 0,
  /** @type {GPUBuffer[]} Staging buffers for uploads, which are mapped and free. */
  uploaders: [],
  /** @type {BufferRecord[]} */
  toMap: [],
  /** @type {GpuFailure | null} What the batch's calls threw. */
  thrown: null,
  /** @type {Promise<unknown> | null} */
  lastBatch: null,
  /** @type {Int32Array<SharedArrayBuffer> | null} */
  sleeper: null,
};

/** @param {unknown} object */
function gpuKeep(object) {
  gpuState.objects.set(++gpuState.lastHandle, object);
  return gpuState.lastHandle;
}

/**
 * @param {number} handle
 * @returns {GPUBuffer}
 */
function gpuBuffer(handle) {
  return gpuState.objects.get(handle).buffer;
}

/**
 * @param {unknown} error
 * @returns {GpuFailure}
 */
function gpuFailure(error, status = gpuStatus.fault) {
  return { status, message: /** @type {Error} */ (error).message };
}

/**
 * @param {number} waiter
 * @param {GpuFailure | null} [failure]
 */
function gpuSettle(waiter, failure) {
  const maxLength = 2000;
  callUserCallback(() => {
    const top = stackSave();
    _wcl_gpu_settle(
      hostPointer(waiter),
      failure?.status ?? 0,
      hostPointer(failure ? stringToUTF8OnStack(failure.message.slice(0, maxLength)) : 0),
    );
    stackRestore(top);
  });
}

function gpuPushScopes() {
  gpuState.device.pushErrorScope('validation');
  gpuState.device.pushErrorScope('out-of-memory');
}

/** A want of memory comes first, as it causes validation errors. */
async function gpuPopScopes() {
  const pop = () => gpuState.device.popErrorScope().catch((/** @type {Error} */ error) => error);
  const [memory, validation] = await Promise.all([pop(), pop()]);
  return memory ? gpuFailure(memory, gpuStatus.outOfMemory) : validation && gpuFailure(validation);
}

/**
 * @param {number} size
 * @param {number} usage
 * @param {number} created
 */
function wcl_gpu_create_buffer(size, usage, created) {
  if (created) gpuPushScopes();
  const handle = gpuKeep({ buffer: gpuState.device.createBuffer({ size: size >>> 0, usage }) });
  if (created) void gpuPopScopes().then((failure) => gpuSettle(created, failure));
  return handle;
}

/**
 * @param {number} address
 * @param {number} count
 */
function gpuWords(address, count) {
  return [...new Uint32Array(hostBytes(address, 4 * count).slice().buffer)];
}

/**
 * @param {number} wgsl
 * @param {number} bindingCount
 * @param {number} writable
 * @param {number} overrides
 * @param {number} overrideCount
 * @param {number} created
 */
function wcl_gpu_create_pipeline(wgsl, bindingCount, writable, overrides, overrideCount, created) {
  const { device } = gpuState;
  /** @type {GPUBufferBindingLayout[]} */
  const buffers = [{ type: 'uniform', hasDynamicOffset: true }];
  for (let i = 0; i < bindingCount; i++) buffers.push({ type: (writable >> i) & 1 ? 'storage' : 'read-only-storage' });
  const pairs = gpuWords(overrides, 2 * overrideCount);
  /** @type {Record<string, number>} */
  const constants = {};
  while (pairs.length) constants[String(pairs.shift())] = Number(pairs.shift());
  // Safari is reported to size workgroup arrays wrongly by overrides, so they become constants in the text.
  const code = UTF8ToString(wgsl >>> 0).replace(
    /^@id\((\d+)\) override (\w+).*/gm,
    (_, id, name) => `const ${name} = ${constants[id]}u;`,
  );

  if (created) gpuPushScopes();
  const computeStage = 4;
  const entries = buffers.map((buffer, binding) => ({ binding, visibility: computeStage, buffer }));
  /** @type {PipelineRecord} */
  const record = { layout: device.createBindGroupLayout({ entries }) };
  const descriptor = {
    layout: device.createPipelineLayout({ bindGroupLayouts: [record.layout] }),
    compute: { module: device.createShaderModule({ code }) },
  };
  if (created) {
    const refusal = device.createComputePipelineAsync(descriptor).then((pipeline) => {
      record.pipeline = pipeline;
      return null;
    }, gpuFailure);
    // The scopes hold the shader's own diagnostics, which say more.
    void Promise.all([gpuPopScopes(), refusal]).then(([first, second]) => gpuSettle(created, first ?? second));
  } else {
    record.pipeline = device.createComputePipeline(descriptor);
  }
  return gpuKeep(record);
}

/**
 * @param {number} pipeline
 * @param {number} uniforms
 * @param {number} uniformSize
 * @param {number} buffers
 * @param {number} count
 */
function wcl_gpu_create_bind_group(pipeline, uniforms, uniformSize, buffers, count) {
  const resources = [
    { buffer: gpuBuffer(uniforms), size: uniformSize },
    ...gpuWords(buffers, count).map((handle) => ({ buffer: gpuBuffer(handle) })),
  ];
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  return gpuKeep({
    group: gpuState.device.createBindGroup({ layout: gpuState.objects.get(pipeline).layout, entries }),
  });
}

/** @param {number} count */
function wcl_gpu_create_query_set(count) {
  return gpuKeep({ querySet: gpuState.device.createQuerySet({ type: 'timestamp', count }) });
}

/** @param {number} handle */
function wcl_gpu_release(handle) {
  const record = gpuState.objects.get(handle);
  if (!record?.isBorrowed) record?.buffer?.destroy();
  gpuState.objects.delete(handle);
}

function wcl_gpu_begin() {
  gpuState.thrown = null;
  gpuPushScopes();
}

function gpuEndPass() {
  gpuState.pass?.end();
  gpuState.pass = null;
  gpuState.pipelineOfPass = 0;
}

function gpuEncoder() {
  gpuEndPass();
  return (gpuState.encoder ??= gpuState.device.createCommandEncoder());
}

/**
 * @param {number} pipeline
 * @param {number} bindGroup
 * @param {number} uniformOffset
 * @param {number} x
 * @param {number} y
 * @param {number} z
 */
function wcl_gpu_dispatch(pipeline, bindGroup, uniformOffset, x, y, z) {
  const pass = (gpuState.pass ??= gpuEncoder().beginComputePass());
  if (pipeline !== gpuState.pipelineOfPass) pass.setPipeline(gpuState.objects.get(pipeline).pipeline);
  gpuState.pipelineOfPass = pipeline;
  pass.setBindGroup(0, gpuState.objects.get(bindGroup).group, [uniformOffset]);
  pass.dispatchWorkgroups(x, y, z);
}

/**
 * @param {number} handle
 * @param {number} first
 */
function wcl_gpu_begin_timed_pass(handle, first) {
  const { querySet } = gpuState.objects.get(handle);
  const timestampWrites = { querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
  gpuState.pass = gpuEncoder().beginComputePass({ timestampWrites });
}

/**
 * @param {number} querySet
 * @param {number} count
 * @param {number} to
 */
function wcl_gpu_resolve_queries(querySet, count, to) {
  gpuEncoder().resolveQuerySet(gpuState.objects.get(querySet).querySet, 0, count, gpuBuffer(to), 0);
}

/**
 * @param {number} to
 * @param {number} toOffset
 * @param {number} from
 * @param {number} fromOffset
 * @param {number} size
 */
function wcl_gpu_copy(to, toOffset, from, fromOffset, size) {
  gpuEncoder().copyBufferToBuffer(gpuBuffer(from), fromOffset, gpuBuffer(to), toOffset, size);
}

/**
 * @param {number} buffer
 * @param {number} offset
 * @param {number} size
 */
function wcl_gpu_clear(buffer, offset, size) {
  gpuEncoder().clearBuffer(gpuBuffer(buffer), offset, size);
}

/**
 * Under Node this copies the bytes once. writeBuffer would do so twice, and into memory that it has to allocate.
 * @param {GPUBuffer} to
 * @param {number} offset
 * @param {Uint8Array} bytes
 */
function gpuUpload(to, offset, bytes) {
  const { device, uploaders } = gpuState;
  const [size, usage, writeMode, mostKept] = [4 << 20, 0x2 | 0x4, 2, 6];
  for (let done = 0; done < bytes.length; done += size) {
    const part = bytes.subarray(done, done + size);
    const staging = uploaders.pop() ?? device.createBuffer({ size, usage, mappedAtCreation: true });
    gpuCopyBytes(new Uint8Array(staging.getMappedRange(0, part.length)), part);
    staging.unmap();
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(staging, 0, to, offset + done, part.length);
    device.queue.submit([encoder.finish()]);
    staging.mapAsync(writeMode).then(
      () => (uploaders.length < mostKept ? uploaders.push(staging) : staging.destroy()),
      // The batch reports what went wrong.
      () => staging.destroy(),
    );
  }
}

/**
 * V8 copies shared memory a word at a time. Node's `fill` is a memcpy, which is nearly twice as fast.
 * @param {Uint8Array} to
 * @param {Uint8Array} from As long as `to`.
 */
function gpuCopyBytes(to, from) {
  const versions = globalThis.process?.versions;
  if (to.length > 4096 && versions?.node && !versions['deno'])
    Buffer.from(to.buffer, to.byteOffset, to.length).fill(from);
  else to.set(from);
}

/**
 * @param {number} buffer
 * @param {number} offset
 * @param {number} bytes
 * @param {number} size
 */
function wcl_gpu_write(buffer, offset, bytes, size) {
  const { queue } = gpuState.device;
  const view = hostBytes(bytes, size);
  const shortWrite = 1 << 18;
  try {
    // Under Node 20, Dawn crashes on a view of shared memory.
    if (!globalThis.process?.versions?.node) queue.writeBuffer(gpuBuffer(buffer), offset, view);
    else if (size <= shortWrite) queue.writeBuffer(gpuBuffer(buffer), offset, view.slice());
    else gpuUpload(gpuBuffer(buffer), offset, view);
  } catch (error) {
    gpuState.thrown ??= gpuFailure(error, gpuStatus.outOfMemory);
  }
}

function gpuFlush() {
  if (gpuState.encoder) gpuState.device.queue.submit([gpuEncoder().finish()]);
  gpuState.encoder = null;
}

/**
 * @param {number} staging
 * @param {number} size
 */
function wcl_gpu_map_at_end(staging, size) {
  gpuState.toMap.push(Object.assign(gpuState.objects.get(staging), { mappedSize: size }));
}

/**
 * Dawn's module for Node asks the GPU at every turn of the event loop. That takes a core, and its garbage causes pauses
 * of 20 ms, so the turns get longer as the wait for the latest batch does.
 * @param {Promise<unknown>} batch
 * @param {number} since
 */
function gpuSlowPolling(batch, since) {
  if (batch !== gpuState.lastBatch) return;
  const [patience, share, longest] = [1, 1 / 64, 0.25];
  const waited = performance.now() - since;
  gpuState.sleeper ??= new Int32Array(new SharedArrayBuffer(4));
  if (waited > patience) Atomics.wait(gpuState.sleeper, 0, 0, Math.min(waited * share, longest));
  setImmediate(gpuSlowPolling, batch, since);
}

/** @param {number} done */
function wcl_gpu_end(done) {
  const { device, loss, thrown, lastBatch } = gpuState;
  const [readMode, lossDelay] = [1, 100];
  gpuFlush();
  const maps = gpuState.toMap.splice(0).map(({ buffer, mappedSize }) => buffer.mapAsync(readMode, 0, mappedSize));
  const work = Promise.all([...maps, device.queue.onSubmittedWorkDone()]).then(
    () => null,
    // Mapping fails a moment before the loss that caused it is reported.
    (error) => Promise.race([loss, new Promise((resolve) => setTimeout(resolve, lossDelay, gpuFailure(error)))]),
  );
  // Firefox looks for finished work only when something is submitted, or ten times a second.
  const isFirefox = globalThis.navigator?.userAgent.includes('Firefox');
  const poll = isFirefox ? setInterval(() => device.queue.submit([]), 1) : undefined;
  const batch = Promise.all([gpuPopScopes(), work, lastBatch]).then(([refusal, failure]) => {
    clearInterval(poll);
    if (gpuState.lastBatch === batch) gpuState.lastBatch = null;
    gpuSettle(done, thrown ?? refusal ?? failure);
  });
  gpuState.lastBatch = batch;
  if (gpuState.dawn) gpuSlowPolling(batch, performance.now());
}

/**
 * @param {number} staging
 * @param {number} offset
 * @param {number} bytes
 * @param {number} size
 */
function wcl_gpu_read(staging, offset, bytes, size) {
  /** @type {BufferRecord} */
  const record = gpuState.objects.get(staging);
  try {
    record.mapped ??= record.buffer.getMappedRange(0, record.mappedSize);
    gpuCopyBytes(hostBytes(bytes, size), new Uint8Array(record.mapped, offset, size));
    return true;
  } catch {
    return false;
  }
}

/** @param {number} staging */
function wcl_gpu_unmap(staging) {
  gpuState.objects.get(staging).mapped = undefined;
  gpuBuffer(staging).unmap();
}

/** For the JavaScript API, which shares buffers with the page. `memory` is the address of a DeviceMemory. */
function gpuOfferBuffers() {
  Module.gpuBufferOf = (memory) => gpuState.objects.get(_wcl_gpu_memory_buffer(memory))?.buffer;
  Module.gpuAdoptBuffer = (memory, buffer) =>
    Boolean(_wcl_gpu_memory_adopt(memory, gpuKeep({ buffer, isBorrowed: true })));
}

// wcl_gpu_open is always linked, and brings these helpers along for all.
addToLibrary({
  $gpuStatus: gpuStatus,
  $gpuState: gpuState,
  $gpuKeep: gpuKeep,
  $gpuBuffer: gpuBuffer,
  $gpuFailure: gpuFailure,
  $gpuPushScopes: gpuPushScopes,
  $gpuPopScopes: gpuPopScopes,
  $gpuWords: gpuWords,
  $gpuEndPass: gpuEndPass,
  $gpuEncoder: gpuEncoder,
  $gpuFlush: gpuFlush,
  $gpuUpload: gpuUpload,
  $gpuSlowPolling: gpuSlowPolling,
  $gpuCopyBytes: gpuCopyBytes,
  $gpuOfferBuffers: gpuOfferBuffers,
  $gpuOfferBuffers__deps: ['wcl_gpu_memory_buffer', 'wcl_gpu_memory_adopt'],
  $gpuOfferBuffers__postset: 'gpuOfferBuffers();',
  $gpuSettle: gpuSettle,
  $gpuSettle__deps: [
    '$hostPointer',
    ...['$gpuStatus', '$gpuState', '$gpuKeep', '$gpuBuffer', '$gpuFailure', '$gpuPushScopes', '$gpuPopScopes'],
    ...[
      '$gpuWords',
      '$gpuEndPass',
      '$gpuEncoder',
      '$gpuFlush',
      '$gpuUpload',
      '$gpuCopyBytes',
      '$gpuSlowPolling',
      '$gpuOfferBuffers',
    ],
    ...['$callUserCallback', '$stackSave', '$stackRestore', '$stringToUTF8OnStack', '$UTF8ToString', 'wcl_gpu_settle'],
  ],
  wcl_gpu_create_buffer,
  wcl_gpu_create_pipeline,
  wcl_gpu_create_bind_group,
  wcl_gpu_create_query_set,
  wcl_gpu_release,
  wcl_gpu_begin,
  wcl_gpu_dispatch,
  wcl_gpu_begin_timed_pass,
  wcl_gpu_end_pass: () => gpuEndPass(),
  wcl_gpu_resolve_queries,
  wcl_gpu_copy,
  wcl_gpu_clear,
  wcl_gpu_write,
  wcl_gpu_flush: () => gpuFlush(),
  wcl_gpu_map_at_end,
  wcl_gpu_end,
  wcl_gpu_read,
  wcl_gpu_unmap,
});
