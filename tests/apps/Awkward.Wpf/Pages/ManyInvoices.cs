namespace Awkward.Pages;

/// <summary>Groups within groups, most of which have no elements.</summary>
public sealed class ManyInvoices() : Invoices(3000, nameof(Invoice.Year), nameof(Invoice.Region));
