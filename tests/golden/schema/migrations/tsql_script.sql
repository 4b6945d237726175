-- from tsql to tsql
SET ANSI_NULLS ON
GO
CREATE TABLE [dbo].[Orders](
	[Id] [int] IDENTITY(1,1) NOT NULL,
	[Code] [varchar](10) COLLATE Latin1_General_BIN NOT NULL,
	[Placed] [datetime] NULL,
	[Note] [nvarchar](max) NULL,
 CONSTRAINT [PK_Orders] PRIMARY KEY CLUSTERED
(
	[Id] ASC
)WITH (PAD_INDEX = OFF, IGNORE_DUP_KEY = OFF) ON [PRIMARY]
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
GO
ALTER TABLE [dbo].[Orders] ADD  DEFAULT (getdate()) FOR [Placed]
GO
-- new
CREATE TABLE dbo.Orders (Id INT, Code VARCHAR(20), Placed VARCHAR(30), Note NVARCHAR(MAX));

-- ==== tsql
SET XACT_ABORT ON;
BEGIN TRANSACTION;
ALTER TABLE [dbo].[Orders] ALTER COLUMN [Code] VARCHAR(20) COLLATE Latin1_General_BIN NOT NULL;
ALTER TABLE [dbo].[Orders] ADD Placed__sqlrewrite_new VARCHAR(30) NULL;
EXEC (N'UPDATE [dbo].[Orders] SET Placed__sqlrewrite_new = CAST(CONVERT(VARCHAR(30), [Placed], 121) AS VARCHAR(30))');
ALTER TABLE [dbo].[Orders] DROP COLUMN [Placed];
EXEC sp_rename '[dbo].[Orders].Placed__sqlrewrite_new', 'Placed', 'COLUMN';
COMMIT;
-- note: dbo.Orders: Placed: DATETIME to VARCHAR(30) keeps every value; used by constraint DEFAULT (getdate()) FOR [Placed]
-- warning: dbo.Orders: tsql refuses to retype Placed while constraint DEFAULT (getdate()) FOR [Placed] uses it
-- note: dbo.Orders: retype Placed: copy, rewrites_table, locks_table
