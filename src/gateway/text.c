/*
 * text.c
 *		Telling what the server would take as text.
 */
#include "gateway/gateway.h"

/* UTF-8, with no NUL, surrogate or overlong form. */
bool
gateway_is_text(Bytes text)
{
	static const uint32_t smallest[] = {1, 0x80, 0x800, 0x10000};

	for (size_t i = 0; i < text.length;)
	{
		uint32_t code = text.data[i++];
		size_t more = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);

		if ((code >= 0x80 && more == 0) || code >= 0xF8 || more > text.length - i)
			return false;
		if (more > 0)
			code &= 0x3F >> more;
		for (size_t end = i + more; i < end; i++)
		{
			if ((text.data[i] & 0xC0) != 0x80)
				return false;
			code = code << 6 | (text.data[i] & 0x3F);
		}
		if (code < smallest[more] || code > 0x10FFFF ||
			(code >= 0xD800 && code < 0xE000))
			return false;
	}
	return true;
}
