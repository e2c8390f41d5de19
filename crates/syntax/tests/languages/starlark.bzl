«directive|load»(«include|"//ghost:ghost.bzl"», "ghost")

«variable|HALF» = «ref|whole» // «ref|two»  # ghost

def «function|jar»(«parameter|name», «parameter|srcs» = []):
    «local|out» = name + '''ghost'''
    native.«ref in jar|genrule»(name = name + "_ghost", outs = [out])

«ref in -|cc_library»(
    name = "«target|pantry»",
    srcs = glob(["ghost/*.c"]),
)
