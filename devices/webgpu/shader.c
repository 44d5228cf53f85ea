#include "devices/webgpu/shader.h"

#include "compiler/driver/program.h"
#include "devices/webgpu/queue.h"

#include <stdlib.h>
#include <string.h>

static void settle(Shader *shader) {
  free(shader->code.text);
  free(shader->code.log);
  shader->code.text = shader->code.log = NULL;
  shader->pending = NULL;
  queue_resume();
}

static void on_created(GpuWaiter *waiter, DeviceStatus status, const char *message) {
  Shader *shader = CONTAINER_OF(waiter, Shader, created);
  if (status != DEVICE_OK)
    outcome_fail(&shader->outcome, status, "WebGPU refused the shader of kernel %s: %s",
                 shader->pending->launch.kernel->name, message);
  settle(shader);
}

static void create_pipeline(HostTask *task) {
  Shader *shader = CONTAINER_OF(task, Shader, task);
  const WgslShader *code = &shader->code;
  const char *name = shader->pending->launch.kernel->name;
  if (code->status == WCL_OK) {
    shader->pipeline =
        wcl_gpu_create_pipeline(code->text, code->binding_count, code->writable_bindings, NULL, 0, &shader->created);
    return;
  }
  if (code->status == WCL_OUT_OF_MEMORY)
    outcome_fail(&shader->outcome, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while compiling kernel %s", name);
  else
    outcome_fail(&shader->outcome, DEVICE_FAULT, "no shader could be made for kernel %s: %s", name, code->log);
  settle(shader);
}

static void generate(HostTask *task) {
  Shader *shader = CONTAINER_OF(task, Shader, task);
  const DeviceLaunch *launch = &shader->pending->command->launch;
  shader->code = program_generate_wgsl(launch->program->program, launch->kernel_index, &shader->pending->launch);
  task->run = create_pipeline;
  host_run_on_main(task);
}

/* The generic shader of a precompiled binary takes its sizes as overrides. */
static bool use_ready_shader(Shader *shader, const Work *work) {
  const DeviceLaunch *launch = &work->command->launch;
  const WclKernel *kernel = work->launch.kernel;
  const WgslShader *ready = program_ready_wgsl(launch->program->program, launch->kernel_index);
  if (!ready || !wgsl_generic_serves(&work->launch)) return false;
  GpuOverride *overrides = malloc((3 + kernel->slot_count) * sizeof *overrides);
  if (!overrides) return false;
  uint32_t count = 0;
  for (; count < 3; count++) overrides[count] = (GpuOverride){count, work->launch.local_size[count]};
  for (uint32_t i = 0; i < kernel->slot_count; i++)
    if (kernel->slots[i].space == WCL_LOCAL) overrides[count++] = (GpuOverride){3 + i, work->launch.places[i].size};
  shader->code = *ready;
  shader->code.text = shader->code.log = NULL;
  shader->pipeline = wcl_gpu_create_pipeline(ready->text, ready->binding_count, ready->writable_bindings, overrides,
                                             count, &shader->created);
  free(overrides);
  return true;
}

static void start(Shader *shader, const Work *work) {
  outcome_clear(&shader->outcome);
  wcl_gpu_release(shader->pipeline);
  shader->pipeline = 0;
  shader->pending = work;
  if (use_ready_shader(shader, work)) return;
  shader->task.run = generate;
  host_run_in_background(&shader->task);
}

static void release(HostTask *task) {
  Shader *shader = CONTAINER_OF(task, Shader, task);
  wcl_gpu_release(shader->pipeline);
  for (uint32_t i = 0; i < SHADER_BIND_GROUPS; i++) wcl_gpu_release(shader->groups[i].group);
  outcome_clear(&shader->outcome);
  free(shader);
}

/* For any thread. */
static void destroy(CachedCode *cached) {
  Shader *shader = (Shader *)cached;
  shader->task.run = release;
  host_run_on_main(&shader->task);
}

static Shader *find_or_start(const Work *work, CodeKey key) {
  const DeviceLaunch *launch = &work->command->launch;
  Shader *shader = (Shader *)code_cache_find(launch, key);
  if (shader) {
    DeviceStatus status = shader->outcome.status;
    if (status == DEVICE_OUT_OF_HOST_MEMORY || status == DEVICE_OUT_OF_MEMORY) start(shader, work);
    return shader;
  }
  shader = malloc(sizeof *shader);
  if (!shader) return NULL;
  *shader = (Shader){.cached = {.destroy = destroy}, .created = {on_created}, .generation = gpu.generation};
  code_cache_add(launch, key, &shader->cached);
  start(shader, work);
  return shader;
}

void shader_request(Work *work) {
  CodeKey key = {.count = 1 + wgsl_key_words(work->launch.kernel)};
  key.words = calloc(key.count, sizeof *key.words);
  if (key.words) {
    key.words[0] = gpu.generation;
    wgsl_key(&work->launch, key.words + 1);
    work->shader = find_or_start(work, key);
  }
  free(key.words);
  if (!work->shader) outcome_fail(&work->outcome, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while launching a kernel");
}

bool shader_is_settled(const Shader *shader, GpuOutcome *outcome) {
  if (shader->generation != gpu.generation) outcome_fail(outcome, DEVICE_LOST, "the GPU device was lost");
  outcome_merge(outcome, &shader->outcome);
  return !shader->pending;
}

GpuHandle shader_bind_group(const Work *work, GpuHandle uniforms, uint32_t uniform_size, const GpuHandle *buffers) {
  Shader *shader = work->shader;
  BindGroup *groups = work->own_bind_group ? work->own_bind_group : shader->groups;
  uint32_t count = work->own_bind_group ? 1 : SHADER_BIND_GROUPS;
  size_t size = shader->code.binding_count * sizeof *buffers;
  for (const BindGroup *known = groups; known < groups + count; known++)
    if (known->uniforms == uniforms && memcmp(known->buffers, buffers, size) == 0) return known->group;
  BindGroup *oldest = &groups[shader->next_group++ % count];
  wcl_gpu_release(oldest->group);
  oldest->group =
      wcl_gpu_create_bind_group(shader->pipeline, uniforms, uniform_size, buffers, shader->code.binding_count);
  oldest->uniforms = uniforms;
  memcpy(oldest->buffers, buffers, size);
  return oldest->group;
}
