using Avalonia;
using Avalonia.Automation.Peers;
using Avalonia.Automation.Provider;
using Avalonia.Controls;
using Avalonia.Input;
using Avalonia.Media;

namespace Awkward;

/// <summary>Controls as libraries make them, which derive from no list, box or field of the framework.</summary>
public static class ForeignControls
{
    public static void Say(Control source, string text)
    {
        if (source.DataContext is Model model)
            model.Status = text;
    }

    /// <summary>An item that unselects the others of its group when it is pressed.</summary>
    public class Choice(List<Choice> group) : ContentControl
    {
        public static readonly StyledProperty<bool> IsSelectedProperty =
            AvaloniaProperty.Register<Choice, bool>("IsSelected");

        public void Show(string text) => Content = new TextBlock { Text = text, Background = Brushes.Transparent };

        protected override void OnPointerPressed(PointerPressedEventArgs e)
        {
            group.ForEach(each => each.SetValue(IsSelectedProperty, each == this));
            Say(this, $"chose {(Content as TextBlock)?.Text}");
            e.Handled = true;
        }
    }

    public sealed class Branch : ContentControl
    {
        public static readonly StyledProperty<bool> IsExpandedProperty =
            AvaloniaProperty.Register<Branch, bool>("IsExpanded");

        public static readonly StyledProperty<bool> IsSelectedProperty =
            AvaloniaProperty.Register<Branch, bool>("IsSelected");

        private readonly Control _inner;

        public Branch(string header, Control inner)
        {
            _inner = inner;
            _inner.IsVisible = false;
            var caption = new TextBlock { Text = header, Background = Brushes.Transparent };
            Content = new StackPanel { Children = { caption, inner } };
        }

        protected override void OnPropertyChanged(AvaloniaPropertyChangedEventArgs change)
        {
            base.OnPropertyChanged(change);
            if (change.Property == IsExpandedProperty)
                _inner.IsVisible = GetValue(IsExpandedProperty);
        }
    }

    public sealed class Switch : ContentControl
    {
        public static readonly StyledProperty<bool> IsOnProperty =
            AvaloniaProperty.Register<Switch, bool>("IsOn");

        protected override void OnPointerPressed(PointerPressedEventArgs e)
        {
            SetValue(IsOnProperty, !GetValue(IsOnProperty));
            Say(this, $"on {GetValue(IsOnProperty)}");
        }
    }

    /// <summary>Only its peer says that it is a toggle.</summary>
    public sealed class Lamp : ContentControl
    {
        private bool _isLit;

        protected override AutomationPeer OnCreateAutomationPeer() => new Peer(this);

        protected override void OnPointerPressed(PointerPressedEventArgs e) => Say(this, $"lit {_isLit = !_isLit}");

        private sealed class Peer(Lamp lamp) : ControlAutomationPeer(lamp), IToggleProvider
        {
            public ToggleState ToggleState => lamp._isLit ? ToggleState.On : ToggleState.Off;

            public void Toggle() => lamp._isLit = !lamp._isLit;
        }
    }

    /// <summary>Only its peer has its value, which must be a number.</summary>
    public sealed class Rating : ContentControl
    {
        private int _stars = 1;

        protected override AutomationPeer OnCreateAutomationPeer() => new Peer(this);

        private sealed class Peer(Rating rating) : ControlAutomationPeer(rating), IValueProvider
        {
            public bool IsReadOnly => false;

            public string Value => $"{rating._stars}";

            public void SetValue(string? value)
            {
                rating._stars = int.TryParse(value, out var stars) ? Math.Min(stars, 5) : throw new FormatException();
                Say(rating, $"stars {rating._stars}");
            }
        }
    }

    public sealed class SymbolIcon : ContentControl
    {
        public static readonly StyledProperty<Glyph> SymbolProperty =
            AvaloniaProperty.Register<SymbolIcon, Glyph>("Symbol");
    }
}
