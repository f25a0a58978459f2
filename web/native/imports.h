/* Declares a function that JavaScript supplies. */
#ifndef REEL_WEB_IMPORTS_H
#define REEL_WEB_IMPORTS_H

#define IMPORT(module, name) __attribute__((import_module(module), import_name(name)))

#endif
