#include <exception>
#include <iostream>
#include <new>

#include "arguments.hpp"

int main(int count, char** arguments) {
  try {
    const limpid::cli::Invocation invocation = limpid::cli::parse_arguments(count, arguments);
    if (invocation.command != nullptr) invocation.command(invocation.request);
    return invocation.exit_status;
  } catch (const std::bad_alloc&) {
    std::cerr << "error: there is not enough memory. Use fewer rows or columns.\n";
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  return 1;
}
