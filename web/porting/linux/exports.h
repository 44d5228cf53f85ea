#ifndef WCL_PORTING_LINUX_EXPORTS_H
#define WCL_PORTING_LINUX_EXPORTS_H

/* What a native libOpenCL.so has under this name, or NULL. */
void *wcl_find_export(const char *name);

#endif
