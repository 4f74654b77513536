/* The little of windows.h that contest programs use. Its functions are in extensions.h. */
#pragma once

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef int BOOL, INT, LONG;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int DWORD, UINT, ULONG;
typedef long long INT64, LONG64, LONGLONG;
typedef unsigned long long UINT64, ULONG64, ULONGLONG;

#define TRUE 1
#define FALSE 0
#define ZeroMemory(start, length) memset(start, 0, length)
