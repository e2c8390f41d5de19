//! Definitions in Objective-C.

use crate::fixture::Marks::{Extents, Names};
use crate::fixture::check;

#[test]
fn interfaces() {
    let fixture = "
        @class «declaration|View», «declaration|Window»;
        typedef NS_ENUM(NSInteger, «enum|Mode») { «enumerator|ModeOn» };
        @protocol «interface|Drawing» <NSObject>
        @optional
        - (void)«prototype|draw»;
        @end
        @interface «class|Shape» : NSObject <Drawing, NSCopying> {
        @private
            int «member|_sides»;
        }
        @property (nonatomic, copy) NSArray<NSString *> *«member|names»;
        @property void (^«member|done»)(BOOL finished);
        + (instancetype)«prototype|shapeWithSides»:(int)sides named:(NSString *)name;
        @end
    ";
    check("objc", Names, fixture);
}

#[test]
fn implementations() {
    let fixture = "
        @implementation «class|Shape» (Moving)
        @synthesize names = _names;
        - (void)«function|moveTo»:(Point)«parameter|point» animated:(BOOL)«parameter|flag» {
            Shape *«local|copy» = [[Shape new] copyWith:point other:flag];
            for (NSString *«local|name» in names) { }
            [self each:^(id «parameter|item») { int «local|count»; }];
            @try { } @catch (NSException *«local|problem») { }
        }
        static int «function|helper»(void) { }
        @end
    ";
    check("objc", Names, fixture);
}

#[test]
fn with_cxx() {
    let fixture = "
        «ui|namespace ui { «ui/Bridge|class Bridge { «ui/Bridge/view|id view;» }»; }»
        «Shape|@implementation Shape
        «Shape/type|- (Class)type { return [self class]; }»
        @end»
    ";
    check("objc", Extents, fixture);
}
