/* Functions of old libraries and of Windows. BOYI_NEEDS_name is set for each that a source lacks.
   This has to build as any C and any C++. */

#include <stdarg.h>
#include <stdio.h>

#define BOYI_FUNCTION static __inline__ __attribute__((unused))

#ifdef BOYI_NEEDS_gets
#ifdef __cplusplus
extern "C" char *gets(char *);
namespace std { using ::gets; }
#else
char *gets(char *);
#endif
#endif

/* The console. There is no keyboard, so a key has always been pressed. */

#ifdef BOYI_NEEDS_getch
#define getch() (boyi_key())
#endif
#ifdef BOYI_NEEDS__getch
#define _getch() (boyi_key())
#endif
#ifdef BOYI_NEEDS_getche
#define getche() (boyi_key())
#endif
#ifdef BOYI_NEEDS_kbhit
#define kbhit() (boyi_key())
#endif
#ifdef BOYI_NEEDS__kbhit
#define _kbhit() (boyi_key())
#endif
#ifdef BOYI_NEEDS_clrscr
#define clrscr() ((void)0)
#endif
#ifdef BOYI_NEEDS_Sleep
#define Sleep(milliseconds) ((void)(milliseconds))
#endif
BOYI_FUNCTION int boyi_key(void) { return '\r'; }

#ifdef BOYI_NEEDS_GetTickCount
#include <time.h>
BOYI_FUNCTION unsigned GetTickCount(void) { return clock() / (CLOCKS_PER_SEC / 1000); }
#endif

/* scanf_s takes a buffer's size after each %s, %c and %[, where scanf takes none. */

#if defined BOYI_NEEDS_scanf_s || defined BOYI_NEEDS_fscanf_s || defined BOYI_NEEDS_sscanf_s
#define BOYI_MOST_TARGETS 32
#define BOYI_8(p) (p)[0], (p)[1], (p)[2], (p)[3], (p)[4], (p)[5], (p)[6], (p)[7]
#define BOYI_SCAN(call, source)                                                                  \
    void *to[BOYI_MOST_TARGETS] = {0};                                                           \
    va_list arguments;                                                                           \
    va_start(arguments, format);                                                                 \
    boyi_targets(format, arguments, to);                                                         \
    va_end(arguments);                                                                           \
    return call(source, format, BOYI_8(to), BOYI_8(to + 8), BOYI_8(to + 16), BOYI_8(to + 24));

BOYI_FUNCTION void boyi_targets(const char *format, va_list arguments, void **to) {
    int count = 0, is_stored;
    while (*format && count < BOYI_MOST_TARGETS) {
        if (*format++ != '%') continue;
        is_stored = *format != '*' && *format != '%';
        while (*format && __builtin_strchr("*0123456789hlLjztq", *format)) format++;
        if (is_stored) to[count++] = va_arg(arguments, void *);
        if (is_stored && *format && __builtin_strchr("sc[", *format)) va_arg(arguments, unsigned);
        if (*format == '[') {
            /* A bracket that comes first belongs to the set. */
            format += format[1] == '^' ? 2 : 1;
            if (*format) format++;
            while (*format && *format != ']') format++;
        }
        if (*format) format++;
    }
}
BOYI_FUNCTION int scanf_s(const char *format, ...) { BOYI_SCAN(fscanf, stdin) }
BOYI_FUNCTION int fscanf_s(FILE *file, const char *format, ...) { BOYI_SCAN(fscanf, file) }
BOYI_FUNCTION int sscanf_s(const char *text, const char *format, ...) { BOYI_SCAN(sscanf, text) }
#endif

/* The other functions that end in _s. In C++, an array's size may be left out. */

#ifdef BOYI_NEEDS_gets_s
BOYI_FUNCTION char *gets_s(char *line, size_t size) {
    size_t length = 0;
    int next;
    while ((next = getchar()) != EOF && next != '\n')
        if (length + 1 < size) line[length++] = next;
    line[length] = 0;
    return next == EOF && length == 0 ? NULL : line;
}
#ifdef __cplusplus
template <size_t N> char *gets_s(char (&line)[N]) { return gets_s(line, N); }
#endif
#endif

#ifdef BOYI_NEEDS_printf_s
#define printf_s printf
#endif
#ifdef BOYI_NEEDS_fprintf_s
#define fprintf_s fprintf
#endif

#ifdef BOYI_NEEDS_sprintf_s
#define BOYI_PRINT(size)                                                                         \
    int length;                                                                                  \
    va_list arguments;                                                                           \
    va_start(arguments, format);                                                                 \
    length = __builtin_vsnprintf(to, size, format, arguments);                                   \
    va_end(arguments);                                                                           \
    return length;
BOYI_FUNCTION int sprintf_s(char *to, size_t size, const char *format, ...) { BOYI_PRINT(size) }
#ifdef __cplusplus
template <size_t N> int sprintf_s(char (&to)[N], const char *format, ...) { BOYI_PRINT(N) }
#endif
#endif

#ifdef BOYI_NEEDS_strcpy_s
BOYI_FUNCTION int strcpy_s(char *to, size_t size, const char *from) {
    return __builtin_strcpy(to, from), 0;
}
#ifdef __cplusplus
BOYI_FUNCTION int strcpy_s(char *to, const char *from) { return strcpy_s(to, 0, from); }
#endif
#endif

#ifdef BOYI_NEEDS_strcat_s
BOYI_FUNCTION int strcat_s(char *to, size_t size, const char *from) {
    return __builtin_strcat(to, from), 0;
}
#ifdef __cplusplus
BOYI_FUNCTION int strcat_s(char *to, const char *from) { return strcat_s(to, 0, from); }
#endif
#endif

#ifdef BOYI_NEEDS_memcpy_s
#define memcpy_s(to, size, from, length) (__builtin_memcpy(to, from, length), 0)
#endif
#ifdef BOYI_NEEDS_fopen_s
#define fopen_s(file, name, mode) (!(*(file) = fopen(name, mode)))
#endif
#ifdef BOYI_NEEDS_freopen_s
#define freopen_s(file, name, mode, stream) (!(*(file) = freopen(name, mode, stream)))
#endif

/* Strings. */

BOYI_FUNCTION char *boyi_reverse(char *text) {
    char *left = text, *right = text + __builtin_strlen(text), held;
    while (right - left > 1) held = *left, *left++ = *--right, *right = held;
    return text;
}
#ifdef BOYI_NEEDS_strrev
#define strrev boyi_reverse
#endif
#ifdef BOYI_NEEDS__strrev
#define _strrev boyi_reverse
#endif

BOYI_FUNCTION char *boyi_itoa(int number, char *text, int base) {
    int is_negative = number < 0 && base == 10;
    unsigned rest = is_negative ? 0u - number : number;
    char *end = text;
    do *end++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base];
    while (rest /= base);
    if (is_negative) *end++ = '-';
    *end = 0;
    return boyi_reverse(text);
}
#ifdef BOYI_NEEDS_itoa
#define itoa boyi_itoa
#endif
#ifdef BOYI_NEEDS__itoa
#define _itoa boyi_itoa
#endif

BOYI_FUNCTION char *boyi_recase(char *text, char from, char to) {
    char *letter;
    for (letter = text; *letter; letter++)
        if (*letter >= from && *letter < from + 26) *letter += to - from;
    return text;
}
#ifdef BOYI_NEEDS_strlwr
#define strlwr(text) boyi_recase(text, 'A', 'a')
#endif
#ifdef BOYI_NEEDS_strupr
#define strupr(text) boyi_recase(text, 'a', 'A')
#endif
#ifdef BOYI_NEEDS_stricmp
#define stricmp __builtin_strcasecmp
#endif
#ifdef BOYI_NEEDS__stricmp
#define _stricmp __builtin_strcasecmp
#endif

/* What stdlib.h adds on Windows. */

#define BOYI_MAX(a, b) ((a) > (b) ? (a) : (b))
#define BOYI_MIN(a, b) ((a) < (b) ? (a) : (b))
#ifdef BOYI_NEEDS___max
#define __max BOYI_MAX
#endif
#ifdef BOYI_NEEDS___min
#define __min BOYI_MIN
#endif
#ifdef BOYI_NEEDS__countof
#define _countof(array) (sizeof(array) / sizeof *(array))
#endif
#ifdef BOYI_NEEDS__int64
#define _int64 long long
#endif

#if defined BOYI_NEEDS_max || defined BOYI_NEEDS_min
#ifdef __cplusplus
#include <algorithm>
using std::max;
using std::min;
#else
#ifdef BOYI_NEEDS_max
#define max BOYI_MAX
#endif
#ifdef BOYI_NEEDS_min
#define min BOYI_MIN
#endif
#endif
#endif
