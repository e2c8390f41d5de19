[(comment) (documentation_comment) (script_tag)] @comment
(uri (string_literal) @include)
(string_literal) @string
(template_substitution) @code
[(decimal_integer_literal) (hex_integer_literal) (decimal_floating_point_literal)] @number

(class_declaration name: (_) @class)
(mixin_declaration name: (_) @interface)
(extension_declaration name: (_) @class)
(extension_type_declaration name: (_) @class)
(enum_declaration name: (_) @enum)
(enum_entry name: (_) @enumerator)
(type_alias (type_identifier) @typedef)

; In `Shelf.empty()` the first name is the class.
[
  (method_declaration (method_signature (_ . (identifier) @ignore ".")))
  (declaration (_ . (identifier) @ignore "."))
]
(method_declaration (method_signature (_ name: (identifier) @function)))
(method_declaration (method_signature (operator_signature operator: _ @function @name)))
[
  (function_declaration signature: (_ name: (_) @function))
  (getter_declaration signature: (_ name: (_) @function))
  (setter_declaration signature: (_ name: (_) @function))
  (local_function_declaration (function_signature name: (_) @function))
]
(declaration
  [
    (constructor_signature name: (identifier) @function)
    (constant_constructor_signature name: (identifier) @function)
    (redirecting_factory_constructor_signature name: (identifier) @function)
  ])
[
  (function_signature name: (_) @prototype)
  (getter_signature name: (_) @prototype)
  (setter_signature name: (_) @prototype)
]

(function_expression) @closure
(static_final_declaration name: (_) @variable)
(initialized_identifier name: (_) @variable)
(initialized_variable_declaration name: (_) @local)
(formal_parameter (identifier) @parameter)
(for_statement name: (_) @local @extent)
(catch_clause (identifier) @local @extent)

[(identifier) (type_identifier)] @name
