#include "limpid/files/text_file.hpp"

#include <arrow/util/utf8.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>

#include "limpid/data/atomic_file.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

std::string decode(std::string_view bytes, const std::string& encoding, const std::filesystem::path& path) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from{ucnv_open(encoding.c_str(), &status)};
  const icu::LocalUConverterPointer to{ucnv_open("UTF-8", &status)};
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status)) {
    throw Error{"there is no encoding named {}. Use a name such as windows-1251 or utf-16.", in_quotes(encoding)};
  }
  std::string text(3 * bytes.size() + 1, '\0');
  char* written = text.data();
  const char* read = bytes.data();
  ucnv_convertEx(to.getAlias(), from.getAlias(), &written, text.data() + text.size(), &read, read + bytes.size(),
                 nullptr, nullptr, nullptr, nullptr, 1, 1, &status);
  text.resize(written - text.data());
  if (U_FAILURE(status)) {
    throw Error{
        "{}, line {}: the text is not {}. Name its encoding, as in --encoding windows-1252, or save it as UTF-8.",
        path.string(), std::ranges::count(text, '\n') + 1, encoding};
  }
  return text;
}

}  // namespace

std::string read_text(const std::filesystem::path& path, const std::string& encoding) {
  std::string text = read_bytes(path);
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark = 0;
  const char* marked = ucnv_detectUnicodeSignature(text.data(), std::min<std::size_t>(text.size(), 4), &mark, &status);
  const std::string used = marked != nullptr ? marked : encoding.empty() ? "UTF-8" : encoding;
  text.erase(0, mark);
  arrow::util::InitializeUTF8();
  if (used != "UTF-8" || !arrow::util::ValidateUTF8(text)) text = decode(text, used, path);
  if (text.find('\0') != std::string::npos) {
    throw Error{"{} is not a text file. Save it as CSV or plain text; for UTF-16, add --encoding utf-16le.",
                path.string()};
  }
  return text;
}

}  // namespace limpid
