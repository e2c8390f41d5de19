[(comment) (block_comment)] @comment
[(string) (character_literal) (interpolated_string_expression)] @string
(interpolation) @code
[(integer_literal) (floating_point_literal)] @number

(package_clause name: (_) @namespace)
(package_object name: (_) @namespace)
(class_definition name: (_) @class)
(object_definition name: (_) @class)
(trait_definition name: (_) @interface)
(enum_definition name: (_) @enum)
(simple_enum_case name: (_) @enumerator)
(full_enum_case name: (_) @enumerator)
(type_definition name: (_) @typedef)
(function_definition name: (_) @function)
(function_declaration name: (_) @prototype)
(class_parameter name: (_) @member)
(given_definition name: (_) @variable)
(val_definition pattern: (_) @variable)
(var_definition pattern: (_) @variable)
(val_declaration name: (_) @variable)
(var_declaration name: (_) @variable)

[(block) (indented_block) (case_clause)] @closure
(parameter name: (_) @parameter)
(binding name: (_) @parameter)
(lambda_expression parameters: (identifier) @parameter @extent)
(enumerator . (_) @binding @extent)
(case_clause pattern: (_) @binding @extent)

[
  (identifiers (_) @part)
  (tuple_pattern (_) @part)
  (case_class_pattern pattern: (_) @part)
  (typed_pattern pattern: (_) @part)
  (capture_pattern (_) @part)
  (infix_pattern [left: (_) right: (_)] @part)
]
[(identifier) (type_identifier) (operator_identifier) (package_identifier)] @name
