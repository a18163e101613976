using System.Windows.Controls;

namespace Orders.Views;

public sealed partial class OrderView : UserControl
{
    public OrderView() => InitializeComponent();
}
