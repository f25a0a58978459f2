/* Declares a function that JavaScript supplies. */
#ifndef REEL_WEB_IMPORTS_H
#define REEL_WEB_IMPORTS_H

#ifdef __wasm__
#define IMPORT(module, name) __attribute__((import_module(module), import_name(name)))
#else
#define IMPORT(module, name) /* The linter compiles these files for its own machine. */
#endif

#endif
