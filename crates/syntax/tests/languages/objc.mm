«directive|@implementation» «class|Shelf»
- (void)«function|fill» {
    [self «ref in fill|label»:@"ghost"];
}
«directive|@end»
