/* The POSIX threads that threads.c uses, through GLib. Debian's winpthreads is built for another C runtime. */
#ifndef REEL_PLATFORM_WINDOWS_THREADS_H
#define REEL_PLATFORM_WINDOWS_THREADS_H

#include <glib.h>

#define pthread_t GThread *
#define pthread_mutex_t GMutex
#define pthread_cond_t GCond
#define pthread_create(thread, attributes, run, user) (!(*(thread) = g_thread_try_new("reel", run, user, NULL)))
#define pthread_join(thread, result) g_thread_join(thread)
#define pthread_mutex_init(mutex, attributes) g_mutex_init(mutex)
#define pthread_mutex_destroy g_mutex_clear
#define pthread_mutex_lock g_mutex_lock
#define pthread_mutex_unlock g_mutex_unlock
#define pthread_cond_init(condition, attributes) g_cond_init(condition)
#define pthread_cond_destroy g_cond_clear
#define pthread_cond_broadcast g_cond_broadcast
#define pthread_cond_wait g_cond_wait

#endif
