#pragma once

#include <optional>
#include <string_view>

// Numbers as spreadsheets write them in any locale.

namespace forestlod {

/// A finite number whose decimal mark is `decimal`, '.' or ','. The other mark, spaces or apostrophes may group
/// its thousands.
std::optional<double> parse_numeral(std::string_view text, char decimal);

/// The only decimal mark under which `text` is a number. "12" and "1,234" show none.
std::optional<char> decimal_mark_of(std::string_view text);

}  // namespace forestlod
