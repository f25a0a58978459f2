/* GLib's types on 64-bit Windows. conda-forge's libglib has the DLL and every header but this one. */
#ifndef REEL_GLIBCONFIG_H
#define REEL_GLIBCONFIG_H

#include <float.h>
#include <glib/gmacros.h>
#include <limits.h>
#include <stdint.h>

#define GLIB_MAJOR_VERSION 2
#define GLIB_MINOR_VERSION 88
#define GLIB_MICRO_VERSION 0
#define G_OS_WIN32
#define G_PLATFORM_WIN32
#define G_THREADS_IMPL_WIN32
#define G_ATOMIC_LOCK_FREE
#define G_BYTE_ORDER G_LITTLE_ENDIAN

typedef int8_t gint8;
typedef uint8_t guint8;
typedef int16_t gint16;
typedef uint16_t guint16;
typedef int32_t gint32;
typedef uint32_t guint32;
typedef int64_t gint64, gssize, goffset, gintptr;
typedef uint64_t guint64, gsize, guintptr;
typedef void *GPid;

#define GLIB_SIZEOF_VOID_P 8
#define GLIB_SIZEOF_LONG 4
#define GLIB_SIZEOF_SIZE_T 8
#define GLIB_SIZEOF_SSIZE_T 8
#define G_MININT INT_MIN
#define G_MAXINT INT_MAX
#define G_MAXUINT UINT_MAX
#define G_MAXSIZE SIZE_MAX
#define G_MAXSSIZE INT64_MAX
#define G_GINT64_CONSTANT(value) INT64_C(value)
#define G_GUINT64_CONSTANT(value) UINT64_C(value)
#define GPOINTER_TO_INT(pointer) ((gint)(gintptr)(pointer))
#define GPOINTER_TO_UINT(pointer) ((guint)(guintptr)(pointer))
#define GINT_TO_POINTER(number) ((gpointer)(gintptr)(number))
#define GUINT_TO_POINTER(number) ((gpointer)(guintptr)(number))

#define GLIB_SYSDEF_POLLIN = 1
#define GLIB_SYSDEF_POLLPRI = 2
#define GLIB_SYSDEF_POLLOUT = 4
#define GLIB_SYSDEF_POLLERR = 8
#define GLIB_SYSDEF_POLLHUP = 16
#define GLIB_SYSDEF_POLLNVAL = 32
#define G_DIR_SEPARATOR '\\'
#define G_DIR_SEPARATOR_S "\\"

#endif
