/* The checks that every clEnqueue function starts with. */
#ifndef WCL_API_REQUEST_H
#define WCL_API_REQUEST_H

#include "runtime/core/commands/transfer.h"

/* Fills in `request`. */
cl_int open_request(Request *request, cl_command_queue queue, cl_command_type type, cl_bool is_blocking,
                    cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* Each looks a handle up, and checks that the object is of its kind and of the request's context. */
cl_int request_memory(const Request *request, cl_mem handle, Memory **memory);
cl_int request_buffer(const Request *request, cl_mem handle, Memory **buffer);
cl_int request_image(const Request *request, cl_mem handle, Memory **image);

cl_int check_host_access(const Memory *memory, bool reads, bool writes);
cl_int check_range(const Memory *buffer, size_t offset, size_t size);
cl_int check_pattern(const void *pattern, size_t pattern_size, size_t offset, size_t size);
cl_int check_map_flags(cl_map_flags flags);
cl_int check_migration_flags(cl_mem_migration_flags flags);
cl_int check_not_null(const void *pointer, const char *name);

/* For the commands that take addresses, of SVM or of unified memory. */
cl_int check_addressed_bytes(const Request *request, const void *pointer, size_t size);
cl_int request_address_copy(const Request *request, void *to, const void *from, size_t size);
cl_int request_address_fill(const Request *request, void *to, const void *pattern, size_t pattern_size, size_t size);

/* A copy between memory objects, unless it would overlap itself. */
cl_int enqueue_disjoint_copy(const Request *request, Location to, Location from, const size_t region[3]);

#endif
