# Run with -P. Fills TEMPLATE's list with {name, text} for each of FILES, named relative to BASE, and writes OUTPUT.

# Each byte is escaped, so no text can end its literal.
function(append_literal hex)
    string(LENGTH "${hex}" digits)
    math(EXPR size "${digits} / 2")
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    set(files "${files}{\"${escaped}\", ${size}}, " PARENT_SCOPE)
endfunction()

set(files "")
foreach(path IN LISTS FILES)
    file(RELATIVE_PATH name "${BASE}" "${path}")
    string(HEX "${name}" name_hex)
    file(READ "${path}" text_hex HEX)
    string(APPEND files "{")
    append_literal("${name_hex}")
    append_literal("${text_hex}")
    string(APPEND files "},\n")
endforeach()
configure_file("${TEMPLATE}" "${OUTPUT}" @ONLY)
file(TOUCH "${OUTPUT}")
