namespace «namespace|shop» {
class «class shop/Shelf|Shelf» {
    void «prototype|fill»();
};

void Shelf::«function shop/Shelf::fill|fill»() {
    auto «local|text» = «string|R"x(ghost )" ghost)x"»;
    «ref in fill|count»(«number|1'000», text);
}
}
