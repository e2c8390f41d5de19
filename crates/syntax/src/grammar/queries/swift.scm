[(comment) (multiline_comment) (shebang_line)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal) (regex_literal)] @string
(interpolated_expression) @code
[(integer_literal) (hex_literal) (oct_literal) (bin_literal) (real_literal)] @number
[(else) (throws) (where_keyword) (catch_keyword) (default_keyword) (throw_keyword)] @keyword
; A contextual keyword that serves as a name.
(simple_identifier _ @code)

(class_declaration "extension" name: (_) @qualifier)
(class_declaration "struct" name: (_) @struct)
(class_declaration "enum" name: (_) @enum)
(class_declaration name: (_) @class)
(protocol_declaration name: (_) @interface)
(enum_entry name: (_) @enumerator)
(typealias_declaration name: (type_identifier) @typedef)
(associatedtype_declaration name: (type_identifier) @typedef)
(function_declaration name: (simple_identifier) @function)
(function_declaration name: (custom_operator) @function @name)
(init_declaration "init" @function @name)
(deinit_declaration "deinit" @function @name)
(subscript_declaration "subscript" @function @name)
(protocol_function_declaration name: (simple_identifier) @prototype)
(property_declaration name: (_) @variable)
(protocol_property_declaration name: (_) @member)

(lambda_literal) @closure
(parameter name: (simple_identifier) @parameter)
(lambda_parameter name: (simple_identifier) @parameter)
(for_statement item: (_) @local @extent)
(switch_pattern (pattern (pattern bound_identifier: (_) @local)))
[
  (if_statement bound_identifier: (_) @local @extent)
  (guard_statement bound_identifier: (_) @local @extent)
  (while_statement bound_identifier: (_) @local @extent)
]

(pattern [(simple_identifier) (pattern)] @part)
[(simple_identifier) (type_identifier)] @name
