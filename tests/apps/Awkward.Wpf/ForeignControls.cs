using System.Windows;
using System.Windows.Automation;
using System.Windows.Automation.Peers;
using System.Windows.Automation.Provider;
using System.Windows.Controls;
using System.Windows.Input;
using System.Windows.Media;

namespace Awkward;

/// <summary>Controls as libraries make them, which derive from no list, box or field of the framework.</summary>
public static class ForeignControls
{
    public static void Say(FrameworkElement source, string text)
    {
        if (source.DataContext is Model model)
            model.Status = text;
    }

    /// <summary>An item that unselects the others of its group when it is pressed.</summary>
    public class Choice(List<Choice> group) : ContentControl
    {
        public static readonly DependencyProperty IsSelectedProperty =
            DependencyProperty.Register("IsSelected", typeof(bool), typeof(Choice));

        public void Show(string text) => Content = new TextBlock { Text = text, Background = Brushes.Transparent };

        protected override void OnMouseLeftButtonDown(MouseButtonEventArgs e)
        {
            group.ForEach(each => each.SetValue(IsSelectedProperty, each == this));
            Say(this, $"chose {(Content as TextBlock)?.Text}");
            e.Handled = true;
        }
    }

    public sealed class Branch : ContentControl
    {
        public static readonly DependencyProperty IsExpandedProperty =
            DependencyProperty.Register("IsExpanded", typeof(bool), typeof(Branch));

        public static readonly DependencyProperty IsSelectedProperty =
            DependencyProperty.Register("IsSelected", typeof(bool), typeof(Branch));

        private readonly UIElement _inner;

        public Branch(string header, UIElement inner)
        {
            _inner = inner;
            _inner.Visibility = Visibility.Collapsed;
            var caption = new TextBlock { Text = header, Background = Brushes.Transparent };
            Content = new StackPanel { Children = { caption, inner } };
        }

        protected override void OnPropertyChanged(DependencyPropertyChangedEventArgs e)
        {
            base.OnPropertyChanged(e);
            if (e.Property == IsExpandedProperty)
                _inner.Visibility = (bool)GetValue(IsExpandedProperty) ? Visibility.Visible : Visibility.Collapsed;
        }
    }

    public sealed class Switch : ContentControl
    {
        public static readonly DependencyProperty IsOnProperty =
            DependencyProperty.Register("IsOn", typeof(bool), typeof(Switch));

        protected override void OnMouseLeftButtonDown(MouseButtonEventArgs e)
        {
            SetValue(IsOnProperty, !(bool)GetValue(IsOnProperty));
            Say(this, $"on {GetValue(IsOnProperty)}");
        }
    }

    /// <summary>Only its peer says that it is a toggle.</summary>
    public sealed class Lamp : ContentControl
    {
        private bool _isLit;

        protected override AutomationPeer OnCreateAutomationPeer() => new Peer(this);

        protected override void OnMouseLeftButtonDown(MouseButtonEventArgs e) => Say(this, $"lit {_isLit = !_isLit}");

        private sealed class Peer(Lamp lamp) : FrameworkElementAutomationPeer(lamp), IToggleProvider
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

        private sealed class Peer(Rating rating) : FrameworkElementAutomationPeer(rating), IValueProvider
        {
            public bool IsReadOnly => false;

            public string Value => $"{rating._stars}";

            public void SetValue(string value)
            {
                rating._stars = int.TryParse(value, out var stars) ? Math.Min(stars, 5) : throw new FormatException();
                Say(rating, $"stars {rating._stars}");
            }
        }
    }

    public sealed class SymbolIcon : ContentControl
    {
        public static readonly DependencyProperty SymbolProperty =
            DependencyProperty.Register("Symbol", typeof(Glyph), typeof(SymbolIcon));
    }

    /// <summary>An editor that, like the common ones, takes its keys in an inner part.</summary>
    public sealed class Editor : ContentControl
    {
        private readonly TextBlock _area = new() { Focusable = true, Background = Brushes.Transparent };

        public Editor()
        {
            Focusable = false;
            Content = _area;
            _area.TextInput += (_, e) => Text = (SelectionLength > 0 ? "" : Text) + e.Text;
        }

        public string Text
        {
            get => _area.Text;
            set
            {
                _area.Text = value;
                SelectionLength = 0;
                Say(this, $"text {value}");
            }
        }

        public int SelectionLength { get; private set; }

        public void SelectAll() => SelectionLength = Text.Length;
    }
}
