//! What a map, a predicate, a comparison and an action can all declare.

macro_rules! declarations {
    () => {
        /// Bakes `value` into the shader as `name`, for this operator alone.
        ///
        /// It is no WGSL `const`: to size an array, declare one in [`helpers`](Self::helpers).
        pub fn constant<V: Storable>(mut self, name: &str, value: V) -> Self {
            self.operator.constants.insert(name.into(), (layout_of::<V>(), words_of(value)));
            self
        }

        /// Declares a value `name`, bound to a `V` or a `&Scalar<V>`. Changing it compiles nothing.
        ///
        /// Operators that declare the same name share one argument.
        pub fn param<V: Storable>(self, name: &str) -> Self {
            Self::of(self.operator.declare(name, ArgType::Param(layout_of::<V>())))
        }

        /// Declares a `u32` called `name`, which is the length of the input: the first argument of `bind`.
        pub fn input_len(self, name: &str) -> Self {
            Self::of(self.operator.declare(name, ArgType::Length))
        }

        /// Declares a function `name(index: u32) -> V`, bound to a `&Slice<V>` or another input.
        ///
        /// Past its length it returns zeros.
        pub fn table<V: Storable>(self, name: &str) -> Self {
            Self::of(self.operator.declare(name, ArgType::Table(layout_of::<V>())))
        }

        /// Declares a texture `name` of `V` texels, bound to a `&wgpu::TextureView` of that shape.
        pub fn texture<V: Component>(self, name: &str, shape: wgpu::TextureViewDimension) -> Self {
            let kind = ArgType::Texture(layout_of::<V>().number(), Some(shape));
            Self::of(self.operator.declare(name, kind))
        }

        /// The same for a multisampled 2D texture, whose `textureLoad` takes the number of a sample.
        pub fn multisampled_texture<V: Component>(self, name: &str) -> Self {
            Self::of(self.operator.declare(name, ArgType::Texture(layout_of::<V>().number(), None)))
        }

        /// Declares a sampler `name`, bound to a `&wgpu::Sampler`.
        pub fn sampler(self, name: &str) -> Self {
            Self::of(self.operator.declare(name, ArgType::Sampler))
        }

        /// Adds module-level WGSL: directives such as `enable f16;`, functions, structs and constants.
        ///
        /// This operator sees them, and so do those that it is already made of. Those that it is
        /// joined to later do not.
        pub fn helpers(mut self, wgsl: impl Into<String>) -> Self {
            self.operator.add_users_helpers(wgsl.into());
            self
        }

        fn of(operator: Operator) -> Self {
            Self { operator, types: PhantomData }
        }
    };
}

pub(super) use declarations;
