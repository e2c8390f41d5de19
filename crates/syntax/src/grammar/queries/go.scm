(comment) @comment
(import_spec path: (_) @include)
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
[(int_literal) (float_literal) (imaginary_literal)] @number
[(true) (false) (nil) (iota)] @keyword

(package_clause (_) @namespace)
(const_spec name: (_) @constant)
(var_spec name: (_) @variable)
(type_spec name: (_) @struct type: (struct_type))
(type_spec name: (_) @interface type: (interface_type))
(type_spec name: (_) @typedef)
(type_alias name: (_) @typedef)
(field_declaration name: (_) @member)
; An embedded type is also a field of its name.
(field_declaration !name type: (_) @member)
(method_elem name: (_) @prototype)
(function_declaration name: (_) @function)
(method_declaration receiver: (_ (_ type: (_) @qualifier)))
(method_declaration name: (_) @function)

(func_literal) @closure
(parameter_declaration name: (_) @parameter)
(variadic_parameter_declaration name: (_) @parameter)
(short_var_declaration left: (_ (_) @local))
(range_clause left: (_ (_) @local) ":=")
(receive_statement left: (_ (_) @local) ":=")
(type_switch_statement alias: (_ (_) @local @extent))
(labeled_statement label: (_) @label @extent)

(qualified_type name: (_) @part)
(generic_type type: (_) @part)
[(identifier) (type_identifier) (field_identifier) (package_identifier) (label_name)] @name
