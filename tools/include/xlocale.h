/* For a server built against an old glibc; newer ones merged this into locale.h. */
#include <locale.h>
