/* The symbols of an ICD loader. Beyond the core, they are those of extensions that no device has; a program may name
 * them on a path that never runs. They answer as they do for a context that shares nothing. */
#include "web/porting/linux/exports.h"

#include <string.h>

#include "runtime/core/base/opencl.h"

#include <CL/cl_egl.h>
#include <CL/cl_gl.h>

#pragma clang diagnostic ignored "-Wunused-parameter"
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

static void *not_shared(cl_int *errcode_ret) {
  if (errcode_ret) *errcode_ret = CL_INVALID_CONTEXT;
  return NULL;
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj, cl_int *errcode_ret) {
  return not_shared(errcode_ret);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer, cl_int *errcode_ret) {
  return not_shared(errcode_ret);
}

#define FROM_TEXTURE(name)                                                                                    \
  cl_mem name(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel, cl_GLuint texture, \
              cl_int *errcode_ret) {                                                                          \
    return not_shared(errcode_ret);                                                                           \
  }
FROM_TEXTURE(clCreateFromGLTexture)
FROM_TEXTURE(clCreateFromGLTexture2D)
FROM_TEXTURE(clCreateFromGLTexture3D)

cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR egldisplay, CLeglImageKHR eglimage,
                               cl_mem_flags flags, const cl_egl_image_properties_khr *properties, cl_int *errcode_ret) {
  return not_shared(errcode_ret);
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int *errcode_ret) {
  return not_shared(errcode_ret);
}

cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
                                     cl_int *errcode_ret) {
  return not_shared(errcode_ret);
}

#define HAND_OVER(name)                                                                            \
  cl_int name(cl_command_queue command_queue, cl_uint num_objects, const cl_mem *mem_objects,      \
              cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) { \
    return CL_INVALID_CONTEXT;                                                                     \
  }
HAND_OVER(clEnqueueAcquireGLObjects)
HAND_OVER(clEnqueueReleaseGLObjects)
HAND_OVER(clEnqueueAcquireEGLObjectsKHR)
HAND_OVER(clEnqueueReleaseEGLObjectsKHR)

cl_int clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type *gl_object_type, cl_GLuint *gl_object_name) {
  return CL_INVALID_GL_OBJECT;
}

cl_int clGetGLTextureInfo(cl_mem memobj, cl_gl_texture_info param_name, size_t param_value_size, void *param_value,
                          size_t *param_value_size_ret) {
  return CL_INVALID_GL_OBJECT;
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info param_name,
                             size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
  return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
}

cl_int clCreateSubDevicesEXT(cl_device_id in_device, const cl_device_partition_property_ext *properties,
                             cl_uint num_entries, cl_device_id *out_devices, cl_uint *num_devices) {
  return clCreateSubDevices(in_device, NULL, num_entries, out_devices, num_devices);
}

cl_int clRetainDeviceEXT(cl_device_id device) { return clRetainDevice(device); }
cl_int clReleaseDeviceEXT(cl_device_id device) { return clReleaseDevice(device); }

#define FUNCTION(name) \
  { #name, (void *)(name) }

static const struct {
  const char *name;
  void *address;
} exports[] = {
/* The build lists those of CL/cl.h, and the linter goes without. */
#if __has_include("core_functions.h")
#include "core_functions.h"
#endif
    FUNCTION(clGetKernelSuggestedLocalWorkSize),
    FUNCTION(clCreateFromGLBuffer),
    FUNCTION(clCreateFromGLRenderbuffer),
    FUNCTION(clCreateFromGLTexture),
    FUNCTION(clCreateFromGLTexture2D),
    FUNCTION(clCreateFromGLTexture3D),
    FUNCTION(clCreateFromEGLImageKHR),
    FUNCTION(clCreateEventFromGLsyncKHR),
    FUNCTION(clCreateEventFromEGLSyncKHR),
    FUNCTION(clEnqueueAcquireGLObjects),
    FUNCTION(clEnqueueReleaseGLObjects),
    FUNCTION(clEnqueueAcquireEGLObjectsKHR),
    FUNCTION(clEnqueueReleaseEGLObjectsKHR),
    FUNCTION(clGetGLObjectInfo),
    FUNCTION(clGetGLTextureInfo),
    FUNCTION(clGetGLContextInfoKHR),
    FUNCTION(clCreateSubDevicesEXT),
    FUNCTION(clRetainDeviceEXT),
    FUNCTION(clReleaseDeviceEXT)};

void *wcl_find_export(const char *name) {
  for (size_t i = 0; i < sizeof exports / sizeof *exports; i++)
    if (strcmp(exports[i].name, name) == 0) return exports[i].address;
  return clGetExtensionFunctionAddress(name);
}
