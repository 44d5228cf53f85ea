/* What programs use of glibc's header of this name. */
#ifndef WCL_SYS_CDEFS_H
#define WCL_SYS_CDEFS_H

#ifdef __cplusplus
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#else
#define __BEGIN_DECLS
#define __END_DECLS
#endif

#define __THROW
#define __P(parameters) parameters

#endif
