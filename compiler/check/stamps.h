/* A stamp records the last access to a unit of local memory. From the lowest bit up it holds the work-item, whether
 * that wrote, and the epoch: how many barriers the group had passed. */
#ifndef WCL_CHECK_STAMPS_H
#define WCL_CHECK_STAMPS_H

enum { STAMP_SEVERAL_ITEMS = (1 << 13) - 1, STAMP_WROTE = 1 << 13, STAMP_EPOCH = 1 << 14, STAMP_SIZE = 4 };

#endif
